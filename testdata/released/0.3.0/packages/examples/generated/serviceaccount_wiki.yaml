apiVersion: v1
kind: ServiceAccount
metadata:
  name: wiki
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki
    fn.kpt.dev/seal: s12mk3kw2mk2mkq1c7b6
automountServiceAccountToken: false
