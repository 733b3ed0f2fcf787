apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: cache
  annotations:
    config.kubernetes.io/local-config: "true"
