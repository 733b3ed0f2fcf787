apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-system:log-agent
  labels:
    app.kubernetes.io/name: log-agent
    app.kubernetes.io/instance: log-agent
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: kube-system/log-agent
    fn.kpt.dev/generated-name: log-agent
    fn.kpt.dev/seal: s15xk3ft2mk2mkdwhb94
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-system:log-agent
subjects:
- name: log-agent
  namespace: kube-system
  kind: ServiceAccount
