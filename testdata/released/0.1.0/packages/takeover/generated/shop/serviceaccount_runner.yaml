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
automountServiceAccountToken: true
imagePullSecrets:
- name: registry
