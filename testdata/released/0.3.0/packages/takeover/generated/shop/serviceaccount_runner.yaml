apiVersion: v1
kind: ServiceAccount
metadata:
  name: runner
  namespace: shop
  labels:
    app: store
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    example.com/role: store
    fn.kpt.dev/workload: shop/store
    fn.kpt.dev/generated-name: runner
    fn.kpt.dev/seal: s1yzjxdxven2mk9cm6ft
automountServiceAccountToken: true
imagePullSecrets:
- name: registry
