apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: shop
  namespace: shop
spec:
  image: registry.example.com/shop:1.4.1 # {"$imagepolicy": "flux-system:shop"}
  port: 8080
