apiVersion: v1
kind: Service
metadata:
  name: flink-jobmanager
  labels:
    app.kubernetes.io/name: flink
    app.kubernetes.io/instance: flink
    app.kubernetes.io/component: jobmanager
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: flink
    fn.kpt.dev/generated-name: flink-jobmanager
    fn.kpt.dev/seal: s12mkec32mk2mknv1425
spec:
  selector:
    app.kubernetes.io/name: flink
    app.kubernetes.io/instance: flink
    app.kubernetes.io/component: jobmanager
  ports:
  - name: api
    port: 8081
    targetPort: 8081
  - name: rpc
    port: 6123
    targetPort: 6123
  - name: blob
    port: 6124
    targetPort: 6124
