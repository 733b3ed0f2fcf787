apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: flink-taskmanager
  labels:
    app.kubernetes.io/name: flink
    app.kubernetes.io/instance: flink
    app.kubernetes.io/component: taskmanager
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: flink
    fn.kpt.dev/generated-name: flink-taskmanager
    fn.kpt.dev/seal: s12mk2h52mk2mkpzkp1a
spec:
  minAvailable: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: flink
      app.kubernetes.io/instance: flink
      app.kubernetes.io/component: taskmanager
