apiVersion: v1
kind: Service
metadata:
  name: web-worker
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/component: worker
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web-worker
    fn.kpt.dev/seal: s12mkhc22mk2mkycd7xj
spec:
  selector:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/component: worker
  ports:
  - name: api
    port: 80
    targetPort: 80
