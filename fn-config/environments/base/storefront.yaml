apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: storefront
spec:
  image: registry.example.com/shop/storefront:1.4.1
  port: 8080
  env:
    - CATALOG: catalog:50051
    - CART: cart:50051
    - CHECKOUT: checkout:50051
  probes: {readiness: /healthz}
  expose:
    ingress: {host: shop.dev.example.com}
