apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: embeddings
  labels:
    app.kubernetes.io/name: embeddings
    app.kubernetes.io/instance: embeddings
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: embeddings
    fn.kpt.dev/generated-name: embeddings
    fn.kpt.dev/seal: s12mkcg62mk2mk1jzdx1
spec:
  parentRefs:
  - name: internal
    namespace: gateways
  hostnames:
  - embeddings.example.com
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /v2
    backendRefs:
    - name: embeddings
      port: 8000
