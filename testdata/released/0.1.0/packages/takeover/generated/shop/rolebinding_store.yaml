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
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: store
subjects:
- name: runner
  namespace: shop
  kind: ServiceAccount
