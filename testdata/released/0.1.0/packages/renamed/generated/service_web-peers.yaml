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
