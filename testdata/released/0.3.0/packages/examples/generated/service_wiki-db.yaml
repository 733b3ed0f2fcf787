apiVersion: v1
kind: Service
metadata:
  name: wiki-db
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: db
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki-db
    fn.kpt.dev/seal: s12mkvtn2mk2mknfzzbd
spec:
  selector:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: db
  ports:
  - name: api
    port: 5432
    targetPort: 5432
