apiVersion: v1
kind: Service
metadata:
  name: web
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web
    fn.kpt.dev/seal: s12mk3mf2mk2mkwy8k0f
spec:
  selector:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
  ports:
  - name: api
    port: 8000
    targetPort: 8000
