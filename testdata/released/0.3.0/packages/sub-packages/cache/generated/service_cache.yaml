apiVersion: v1
kind: Service
metadata:
  name: cache
  labels:
    app.kubernetes.io/name: cache
    app.kubernetes.io/instance: cache
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: cache
    fn.kpt.dev/generated-name: cache
    fn.kpt.dev/seal: s12mkaj42mk2mk3hb9zc
spec:
  selector:
    app.kubernetes.io/name: cache
    app.kubernetes.io/instance: cache
  ports:
  - name: api
    port: 6379
    targetPort: 6379
