# Needs krm-workload on PATH, and `kustomize build --enable-alpha-plugins --enable-exec`.
# `krm-workload render DIR` needs neither kustomize nor a flag.
apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadSettings
metadata:
  name: krm-workload
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: krm-workload
spec: {} # such as kubeVersion: "1.34"
