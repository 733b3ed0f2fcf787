apiVersion: v1
kind: ServiceAccount
metadata:
  name: flink
  labels:
    app.kubernetes.io/name: flink
    app.kubernetes.io/instance: flink
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: flink
    fn.kpt.dev/generated-name: flink
    fn.kpt.dev/seal: s12mk5ek2mk2mkt5m27x
automountServiceAccountToken: true
