apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: store
  namespace: shop
  labels:
    app: store
    app.kubernetes.io/managed-by: krm-workload
    release: prometheus
  annotations:
    fn.kpt.dev/workload: shop/store
    fn.kpt.dev/generated-name: store
    fn.kpt.dev/seal: s1yzj5v12mk2mkweexw8
spec:
  selector:
    matchLabels:
      app: store
      fn.kpt.dev/metrics: store
  endpoints:
  - port: api
    path: /stats
    interval: 1m
    scrapeTimeout: 10s
