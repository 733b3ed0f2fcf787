apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: catalog
  labels: {protocol: grpc}
spec:
  image: registry.example.com/shop/catalog:2.0.3
  args: [--currency=EUR, --cache=off]
