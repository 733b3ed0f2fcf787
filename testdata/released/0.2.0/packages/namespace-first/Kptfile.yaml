apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: namespace-first
  annotations:
    config.kubernetes.io/local-config: "true"
pipeline:
  mutators:
    - exec: set-namespace
      configMap:
        namespace: prod
    - exec: krm-workload
