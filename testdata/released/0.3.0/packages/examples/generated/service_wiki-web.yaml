apiVersion: v1
kind: Service
metadata:
  name: wiki-web
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: web
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki-web
    fn.kpt.dev/seal: s12mk9sp2mk2mk91pran
spec:
  selector:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: web
  ports:
  - name: api
    port: 8080
    targetPort: 8080
  sessionAffinity: ClientIP
