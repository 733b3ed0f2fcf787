apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: shop
spec:
  image: registry.example.com/shop:1.10.0
  port: 8000
