apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: renamed
  annotations:
    config.kubernetes.io/local-config: 'true'
pipeline:
  mutators:
    - exec: krm-workload
    - exec: relocate prod eu-
    - exec: krm-workload
      configMap:
        mode: seal
