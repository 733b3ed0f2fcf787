# Needs krm-workload on PATH. Build with `kustomize build --enable-alpha-plugins --enable-exec`:
# without the second flag, kustomize skips the function and says nothing.
apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadSettings
metadata:
  name: settings
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: krm-workload
spec:
  kubeVersion: "1.34"
