apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop
  namespace: prod
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/instance: shop
    app.kubernetes.io/part-of: storefront
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop
    fn.kpt.dev/generated-name: shop
    fn.kpt.dev/seal: s12jsc6x2mk2mkrz318j
automountServiceAccountToken: false
