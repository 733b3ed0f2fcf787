apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: embeddings
  labels:
    app.kubernetes.io/name: embeddings
    app.kubernetes.io/instance: embeddings
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: embeddings
    fn.kpt.dev/generated-name: embeddings
    fn.kpt.dev/seal: s12mk20n2mk2mkwd2e2m
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: embeddings
      app.kubernetes.io/instance: embeddings
      fn.kpt.dev/metrics: embeddings
  endpoints:
  - port: metrics
    path: /metrics
