apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: web
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: shop:1.0.0
  port: 80
  security: {profile: restricted, runAsUser: 1000}
  components:
    api:
      expose:
        ingress: {host: shop.example.com}
    worker:
      security: {runAsUser: 2000}
    reader:
      rollOnChange: true
      envFrom: [{configMapRef: {name: flags}}]
