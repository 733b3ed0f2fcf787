apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: cart
  labels: {protocol: grpc}
spec:
  image: registry.example.com/shop/cart:1.1.0
  env:
    - STORE: cart-store:6379
---
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: cart-store
spec:
  kind: StatefulSet
  image: registry.example.com/valkey:8.1.3
  port: 6379
  storage:
    data: {mountPath: /data, size: 10Gi}
  networkPolicy:
    allowFrom: [cart]
