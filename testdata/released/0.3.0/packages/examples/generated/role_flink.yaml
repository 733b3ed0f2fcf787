apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: flink
  labels:
    app.kubernetes.io/name: flink
    app.kubernetes.io/instance: flink
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: flink
    fn.kpt.dev/generated-name: flink
    fn.kpt.dev/seal: s12mk5ek2mk2mkv5kme9
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
