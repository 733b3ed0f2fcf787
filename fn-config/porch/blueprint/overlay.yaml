# Porch fills this with the `spec` of the WorkloadOverlay that a variant's `injectors` name.
apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadOverlay
metadata:
  name: environment
  annotations:
    config.kubernetes.io/local-config: "true"
    kpt.dev/config-injection: optional
