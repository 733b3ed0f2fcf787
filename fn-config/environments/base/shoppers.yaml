# Makes traffic for tests.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: shoppers
spec:
  image: registry.example.com/shop/shoppers:0.9.0
  args: [--target=storefront:8080, --users=5]
