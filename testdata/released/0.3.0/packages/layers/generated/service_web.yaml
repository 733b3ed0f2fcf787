apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: prod
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web
    fn.kpt.dev/seal: s12js3mf2mk2mkbhfgxr
spec:
  selector:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
  ports:
  - name: api
    port: 8080
    targetPort: 8080
