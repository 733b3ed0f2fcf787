apiVersion: v1
kind: ServiceAccount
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
    fn.kpt.dev/seal: s12mkc6x2mk2mkrz318j
automountServiceAccountToken: false
