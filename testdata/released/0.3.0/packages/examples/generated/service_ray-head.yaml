apiVersion: v1
kind: Service
metadata:
  name: ray-head
  labels:
    app.kubernetes.io/name: ray
    app.kubernetes.io/instance: ray
    app.kubernetes.io/component: head
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: ray
    fn.kpt.dev/generated-name: ray-head
    fn.kpt.dev/seal: s12mk8582mk2mk2na0t7
spec:
  selector:
    app.kubernetes.io/name: ray
    app.kubernetes.io/instance: ray
    app.kubernetes.io/component: head
  ports:
  - name: gcs
    port: 6379
    targetPort: 6379
  - name: dashboard
    port: 8265
    targetPort: 8265
  - name: client
    port: 10001
    targetPort: 10001
