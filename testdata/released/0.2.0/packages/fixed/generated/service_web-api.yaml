apiVersion: v1
kind: Service
metadata:
  name: web-api
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/component: api
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web-api
    fn.kpt.dev/seal: s12mk7b22mk2mkfmsrn7
spec:
  selector:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/component: api
  ports:
  - name: api
    port: 8000
    targetPort: 8000
