apiVersion: v1
kind: ServiceAccount
metadata:
  name: log-agent
  namespace: kube-system
  labels:
    app.kubernetes.io/name: log-agent
    app.kubernetes.io/instance: log-agent
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: kube-system/log-agent
    fn.kpt.dev/generated-name: log-agent
    fn.kpt.dev/seal: s1t6d3ft2mk2mkf63pq9
automountServiceAccountToken: true
