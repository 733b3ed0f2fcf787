apiVersion: v1
kind: Service
metadata:
  name: eu-web-peers
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web-peers
    fn.kpt.dev/seal: s12mk3mf2mk2mk9w0avp
    fn.kpt.dev/final-seal: s12js3mf2mk2mkb2m0n8
  namespace: prod
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
  ports:
  - name: api
    port: 8000
    targetPort: 8000
