apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: store
  namespace: shop
  labels:
    app: store
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop/store
    fn.kpt.dev/generated-name: store
    fn.kpt.dev/seal: s1yzjk0m2mk2mkcaangz
spec:
  minAvailable: 50%
  selector:
    matchLabels:
      app: store
