# Needs krm-workload on PATH. Build with `kustomize build --enable-alpha-plugins --enable-exec`:
# without the second flag, kustomize skips the function and says nothing.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: shop
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: krm-workload
spec:
  image: registry.example.com/shop:1.10.0
  port: 8000
  envFrom:
    - configMapRef: {name: shop}
  expose:
    route: {gateway: gateways/public, host: shop.example.com}
