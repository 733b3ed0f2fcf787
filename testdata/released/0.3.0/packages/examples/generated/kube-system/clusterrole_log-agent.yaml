apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-system:log-agent
  labels:
    app.kubernetes.io/name: log-agent
    app.kubernetes.io/instance: log-agent
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: kube-system/log-agent
    fn.kpt.dev/generated-name: log-agent
    fn.kpt.dev/seal: s12mk3ft2mk2mk131sb6
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  - pods
  verbs:
  - get
  - list
  - watch
