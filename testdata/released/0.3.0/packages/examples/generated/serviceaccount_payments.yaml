apiVersion: v1
kind: ServiceAccount
metadata:
  name: payments
  labels:
    app.kubernetes.io/name: payments
    app.kubernetes.io/instance: payments
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: payments
    fn.kpt.dev/generated-name: payments
    fn.kpt.dev/seal: s12mkknt2mk2mk1wnxqg
automountServiceAccountToken: false
