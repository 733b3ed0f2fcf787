apiVersion: v1
kind: ServiceAccount
metadata:
  name: ray
  labels:
    app.kubernetes.io/name: ray
    app.kubernetes.io/instance: ray
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: ray
    fn.kpt.dev/generated-name: ray
    fn.kpt.dev/seal: s12mkwys2mk2mkhhtd1p
automountServiceAccountToken: false
