apiVersion: v1
kind: Service
metadata:
  name: store
  namespace: shop
  labels:
    app: store
    app.kubernetes.io/managed-by: krm-workload
    tier: front
    fn.kpt.dev/metrics: store
  annotations:
    example.com/team: storefront
    fn.kpt.dev/workload: shop/store
    fn.kpt.dev/generated-name: store
    fn.kpt.dev/seal: s1yzj8a2ka82mk4t5c8a
spec:
  type: NodePort
  selector:
    app: store
  ports:
  - name: tls
    port: 443
    targetPort: 8000
  - name: api
    port: 80
    targetPort: 8000
    nodePort: 30080
  - name: dns
    port: 53
    targetPort: 53
    protocol: UDP
