apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: hello
  labels:
    app.kubernetes.io/name: hello
    app.kubernetes.io/instance: hello
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: hello
    fn.kpt.dev/generated-name: hello
    fn.kpt.dev/seal: s12mkfd22mk2mk91bj4v
spec:
  rules:
  - host: hello.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: hello
            port:
              name: api
