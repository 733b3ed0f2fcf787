apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: shop
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/shop:1.10.0 # kpt-set: registry.example.com/shop:${version}
  port: 8000
  resources:
    requests: {cpu: 250m, memory: 256Mi}
  autoscaling: {minReplicas: 2, maxReplicas: 6}
  metrics: {path: /metrics}
  expose:
    route:
      gateway: gateways/public
      host: shop.example.com # kpt-set: ${host}
