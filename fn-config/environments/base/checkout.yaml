apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: checkout
  labels: {protocol: grpc}
spec:
  image: registry.example.com/shop/checkout:3.2.0
  env:
    - CART: cart:50051
    - PAYMENTS: payments:50051
