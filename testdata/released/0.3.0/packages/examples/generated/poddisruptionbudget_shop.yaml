apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/instance: shop
    app.kubernetes.io/part-of: storefront
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop
    fn.kpt.dev/generated-name: shop
    fn.kpt.dev/seal: s12mk8at2mk2mkx9yteq
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: shop
      app.kubernetes.io/instance: shop
