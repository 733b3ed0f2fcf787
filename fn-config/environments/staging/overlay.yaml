apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadOverlay
metadata:
  name: staging
spec:
  namespace: shop-staging
  workloads:
    storefront:
      imageTag: 1.4.2
      expose: {ingress: {host: shop.staging.example.com}}
    shoppers:
      args: {$replace: {--users=5: --users=200}}
