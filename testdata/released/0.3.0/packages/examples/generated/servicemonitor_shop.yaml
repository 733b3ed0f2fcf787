apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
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
    fn.kpt.dev/seal: s12mkj422mk2mk14jcwc
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: shop
      app.kubernetes.io/instance: shop
      fn.kpt.dev/metrics: shop
  endpoints:
  - port: metrics
    path: /metrics
    interval: 30s
