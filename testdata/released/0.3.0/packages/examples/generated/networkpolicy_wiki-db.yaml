apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: wiki-db
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: db
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki-db
    fn.kpt.dev/seal: s12mk82v2mk2mkgytwd2
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: wiki
      app.kubernetes.io/instance: wiki
      app.kubernetes.io/component: db
  policyTypes:
  - Ingress
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/name: wiki
          app.kubernetes.io/instance: wiki
          app.kubernetes.io/component: web
    - podSelector:
        matchLabels:
          app.kubernetes.io/name: wiki
          app.kubernetes.io/instance: wiki
          app.kubernetes.io/component: migrate
    - podSelector:
        matchLabels:
          app.kubernetes.io/name: wiki
          app.kubernetes.io/instance: wiki
          app.kubernetes.io/component: digest
    ports:
    - port: 5432
      protocol: TCP
