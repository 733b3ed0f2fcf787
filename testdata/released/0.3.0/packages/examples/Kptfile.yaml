apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: examples
  annotations:
    config.kubernetes.io/local-config: "true"
pipeline:
  mutators:
    - exec: krm-workload
