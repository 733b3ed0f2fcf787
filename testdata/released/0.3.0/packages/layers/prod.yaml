apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadOverlay
metadata:
  name: prod
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  namespace: prod
  all:
    env: {LOG: warn}
    spread: [zone]
  workloads:
    web: {imageTag: 1.4.2, replicas: 3, args: {$remove: [--verbose]}}
