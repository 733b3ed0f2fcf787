apiVersion: v1
kind: ServiceAccount
metadata:
  name: cache
  labels:
    app.kubernetes.io/name: cache
    app.kubernetes.io/instance: cache
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: cache
    fn.kpt.dev/generated-name: cache
    fn.kpt.dev/seal: s12mkd642mk2mknfeggx
automountServiceAccountToken: false
