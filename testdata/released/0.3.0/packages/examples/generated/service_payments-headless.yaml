apiVersion: v1
kind: Service
metadata:
  name: payments-headless
  labels:
    app.kubernetes.io/name: payments
    app.kubernetes.io/instance: payments
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: payments
    fn.kpt.dev/generated-name: payments-headless
    fn.kpt.dev/seal: s12mkndw2mk2mknm46zd
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: payments
    app.kubernetes.io/instance: payments
  ports:
  - name: grpc
    port: 50051
    targetPort: 50051
    appProtocol: kubernetes.io/h2c
