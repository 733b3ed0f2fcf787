apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: web
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/web:1.0.0
  port: 8000
