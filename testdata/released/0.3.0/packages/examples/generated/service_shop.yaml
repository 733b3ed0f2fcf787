apiVersion: v1
kind: Service
metadata:
  name: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/instance: shop
    app.kubernetes.io/part-of: storefront
    app.kubernetes.io/managed-by: krm-workload
    fn.kpt.dev/metrics: shop
  annotations:
    fn.kpt.dev/workload: shop
    fn.kpt.dev/generated-name: shop
    fn.kpt.dev/seal: s12mk81c2mk2mkaayx47
spec:
  selector:
    app.kubernetes.io/name: shop
    app.kubernetes.io/instance: shop
  ports:
  - name: api
    port: 80
    targetPort: 8000
  - name: metrics
    port: 9090
    targetPort: 9090
