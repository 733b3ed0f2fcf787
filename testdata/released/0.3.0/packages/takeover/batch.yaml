apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: batch
  namespace: shop
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/batch:1.0.0
  serviceAccount: runner
  env: {MODE: slow, SLOTS: 2}
  port: 8080
  podTemplate: {spec: {nodeSelector: {pool: batch}}}
  components:
    api: {expose: {service: {enabled: false, port: 8081}}, probes: {}}
    worker: {port: null, replicas: 0, env: {MODE: fast}, podTemplate: {spec: {nodeSelector: {disk: ssd}}}}
