apiVersion: v1
kind: Service
metadata:
  name: store-public
  namespace: shop
  labels:
    app: store
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop/store
    fn.kpt.dev/generated-name: store-public
    fn.kpt.dev/seal: s1yzja9f2mk2mkkfrb3n
spec:
  type: LoadBalancer
  selector:
    app: store
  ports:
  - name: tls
    port: 443
    targetPort: 8000
