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
    fn.kpt.dev/seal: s1yzjxdx2mk2mk90h81g
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
