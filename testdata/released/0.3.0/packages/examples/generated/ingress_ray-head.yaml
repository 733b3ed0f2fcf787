apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ray-head
  labels:
    app.kubernetes.io/name: ray
    app.kubernetes.io/instance: ray
    app.kubernetes.io/component: head
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: ray
    fn.kpt.dev/generated-name: ray-head
    fn.kpt.dev/seal: s12mkq4d2mk2mk73my5h
spec:
  ingressClassName: internal
  rules:
  - host: ray.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: ray-head
            port:
              name: dashboard
