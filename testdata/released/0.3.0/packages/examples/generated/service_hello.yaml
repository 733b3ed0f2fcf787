apiVersion: v1
kind: Service
metadata:
  name: hello
  labels:
    app.kubernetes.io/name: hello
    app.kubernetes.io/instance: hello
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: hello
    fn.kpt.dev/generated-name: hello
    fn.kpt.dev/seal: s12mkj6g2mk2mkth99ce
spec:
  selector:
    app.kubernetes.io/name: hello
    app.kubernetes.io/instance: hello
  ports:
  - name: api
    port: 80
    targetPort: 80
