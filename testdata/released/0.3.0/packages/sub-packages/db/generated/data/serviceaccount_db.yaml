apiVersion: v1
kind: ServiceAccount
metadata:
  name: db
  namespace: data
  labels:
    app.kubernetes.io/name: db
    app.kubernetes.io/instance: db
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: data/db
    fn.kpt.dev/generated-name: db
    fn.kpt.dev/seal: s1s8j17z2mk2mk1mdyjr
automountServiceAccountToken: false
