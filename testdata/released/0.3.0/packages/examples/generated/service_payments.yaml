apiVersion: v1
kind: Service
metadata:
  name: payments
  labels:
    app.kubernetes.io/name: payments
    app.kubernetes.io/instance: payments
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: payments
    fn.kpt.dev/generated-name: payments
    fn.kpt.dev/seal: s12mkndw2mk2mk4p8mev
spec:
  selector:
    app.kubernetes.io/name: payments
    app.kubernetes.io/instance: payments
  ports:
  - name: grpc
    port: 50051
    targetPort: 50051
    appProtocol: kubernetes.io/h2c
