apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: namespace-last
  annotations:
    config.kubernetes.io/local-config: "true"
pipeline:
  mutators:
    - exec: krm-workload
    - exec: set-namespace
      configMap:
        namespace: prod
