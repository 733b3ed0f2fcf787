apiVersion: v1
kind: ServiceAccount
metadata:
  name: hello
  labels:
    app.kubernetes.io/name: hello
    app.kubernetes.io/instance: hello
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: hello
    fn.kpt.dev/generated-name: hello
    fn.kpt.dev/seal: s12mkfd22mk2mk562fqc
automountServiceAccountToken: false
