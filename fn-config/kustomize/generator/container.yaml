# Replace registry.example.com with the registry that you pushed the image to.
# Build with `kustomize build --enable-alpha-plugins` or `kubectl kustomize --enable-alpha-plugins`.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: shop
  annotations:
    config.kubernetes.io/function: |
      container:
        image: registry.example.com/krm-workload:v0.4.0
spec:
  image: registry.example.com/shop:1.10.0
  port: 8000
  envFrom:
    - configMapRef: {name: shop}
  expose:
    route: {gateway: gateways/public, host: shop.example.com}
