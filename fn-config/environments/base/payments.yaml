apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: payments
  labels: {protocol: grpc}
spec:
  image: registry.example.com/shop/payments:1.0.7
  env:
    - PROVIDER: sandbox
    - API_KEY: {secret: payments/api-key}
  networkPolicy:
    allowFrom: [checkout]
