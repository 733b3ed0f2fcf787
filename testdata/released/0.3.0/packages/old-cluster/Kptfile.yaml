apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: old-cluster
  annotations:
    config.kubernetes.io/local-config: "true"
pipeline:
  mutators:
    - exec: krm-workload
      configMap: {kubeVersion: "1.18"}
