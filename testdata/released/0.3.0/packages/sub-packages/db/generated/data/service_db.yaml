apiVersion: v1
kind: Service
metadata:
  name: db
  namespace: data
  labels:
    app.kubernetes.io/name: db
    app.kubernetes.io/instance: db
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: data/db
    fn.kpt.dev/generated-name: db
    fn.kpt.dev/seal: s1s8jpam2mk2mk509xde
spec:
  selector:
    app.kubernetes.io/name: db
    app.kubernetes.io/instance: db
  ports:
  - name: api
    port: 5432
    targetPort: 5432
