apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: store
  namespace: shop
  labels:
    app: store
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop/store
    fn.kpt.dev/generated-name: store
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
