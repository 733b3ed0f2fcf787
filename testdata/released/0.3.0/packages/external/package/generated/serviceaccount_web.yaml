apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web
    fn.kpt.dev/external-workload: "true"
    fn.kpt.dev/seal: s12mk7s72mk2mkj4b9sv
automountServiceAccountToken: false
