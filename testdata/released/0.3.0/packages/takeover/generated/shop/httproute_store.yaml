apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: store
  namespace: shop
  labels:
    app: store
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop/store
    fn.kpt.dev/generated-name: store
    fn.kpt.dev/seal: s1yzjxdx2mk2mkngs2fr
spec:
  parentRefs:
  - name: public
    namespace: infra
    sectionName: https
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /a
    - path:
        type: Exact
        value: /b
    backendRefs:
    - name: store
      port: 80
