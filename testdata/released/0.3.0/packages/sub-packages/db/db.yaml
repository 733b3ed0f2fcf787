apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: db
  namespace: data
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/db:1.0.0
  port: 5432
