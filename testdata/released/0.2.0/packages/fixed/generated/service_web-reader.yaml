apiVersion: v1
kind: Service
metadata:
  name: web-reader
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/component: reader
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web-reader
    fn.kpt.dev/seal: s12mksc42mk2mk30rfgn
spec:
  selector:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/component: reader
  ports:
  - name: api
    port: 80
    targetPort: 80
