apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: wiki-web
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: web
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki-web
    fn.kpt.dev/seal: s12mkaxg2mk2mksmm2qr
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: wiki
      app.kubernetes.io/instance: wiki
      app.kubernetes.io/component: web
  policyTypes:
  - Egress
  egress:
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  - to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/name: wiki
          app.kubernetes.io/instance: wiki
          app.kubernetes.io/component: db
    ports:
    - port: 5432
      protocol: TCP
