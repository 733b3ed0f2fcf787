apiVersion: v1
kind: ServiceAccount
metadata:
  name: mailer
  labels:
    app.kubernetes.io/name: mailer
    app.kubernetes.io/instance: mailer
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: mailer
    fn.kpt.dev/generated-name: mailer
    fn.kpt.dev/seal: s12mkfg32mk2mknwdpze
automountServiceAccountToken: false
