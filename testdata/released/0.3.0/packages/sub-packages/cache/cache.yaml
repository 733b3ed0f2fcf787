apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: cache
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/cache:1.0.0
  port: 6379
