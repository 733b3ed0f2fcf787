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
    fn.kpt.dev/seal: s13g4w183g43g4tk5kn2
automountServiceAccountToken: false
