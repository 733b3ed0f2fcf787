apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadOverlay
metadata:
  name: prod
spec:
  namespace: shop-prod
  all:
    spread: [zone]
  workloads:
    storefront:
      autoscaling: {minReplicas: 3, maxReplicas: 12}
      expose: {ingress: {host: shop.example.com}}
    payments:
      replicas: 2
      env:
        - PROVIDER: live
    shoppers: {enabled: false}
