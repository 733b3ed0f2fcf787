apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: store
  namespace: shop
  labels:
    app: store
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop/store
    fn.kpt.dev/generated-name: store
    fn.kpt.dev/seal: s1yzjxdx2mk2mkpk4x6c
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: store
subjects:
- name: runner
  kind: ServiceAccount
