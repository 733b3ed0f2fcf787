apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: store
  namespace: shop
  labels:
    app: store
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop/store
    fn.kpt.dev/generated-name: store
    fn.kpt.dev/seal: s1yzjxdx2mk2mkgje87r
spec:
  tls:
  - hosts:
    - a.example.com
    - b.example.com
    secretName: store-tls
  rules:
  - host: a.example.com
    http:
      paths:
      - path: /store
        pathType: Prefix
        backend:
          service:
            name: store
            port:
              name: api
      - path: /robots.txt
        pathType: Exact
        backend:
          service:
            name: store
            port:
              name: tls
  - host: b.example.com
    http:
      paths:
      - path: /store
        pathType: Prefix
        backend:
          service:
            name: store
            port:
              name: api
      - path: /robots.txt
        pathType: Exact
        backend:
          service:
            name: store
            port:
              name: tls
