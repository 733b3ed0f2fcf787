# Replace registry.example.com with the registry that you pushed the image to.
# Build with `kustomize build --enable-alpha-plugins` or `kubectl kustomize --enable-alpha-plugins`.
apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadSettings
metadata:
  name: settings
  annotations:
    config.kubernetes.io/function: |
      container:
        image: registry.example.com/krm-workload:v0.4.0
spec:
  kubeVersion: "1.34"
