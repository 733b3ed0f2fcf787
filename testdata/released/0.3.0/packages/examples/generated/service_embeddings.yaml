apiVersion: v1
kind: Service
metadata:
  name: embeddings
  labels:
    app.kubernetes.io/name: embeddings
    app.kubernetes.io/instance: embeddings
    app.kubernetes.io/managed-by: krm-workload
    fn.kpt.dev/metrics: embeddings
  annotations:
    fn.kpt.dev/workload: embeddings
    fn.kpt.dev/generated-name: embeddings
    fn.kpt.dev/seal: s12mkdgb2mk2mkp9kfvt
spec:
  selector:
    app.kubernetes.io/name: embeddings
    app.kubernetes.io/instance: embeddings
  ports:
  - name: api
    port: 8000
    targetPort: 8000
  - name: grpc
    port: 8001
    targetPort: 8001
  - name: metrics
    port: 8002
    targetPort: 8002
