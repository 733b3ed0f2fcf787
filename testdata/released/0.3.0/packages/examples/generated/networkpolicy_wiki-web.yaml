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
    fn.kpt.dev/seal: s12mkaxg2mk2mka5s71z
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: wiki
      app.kubernetes.io/instance: wiki
      app.kubernetes.io/component: web
  policyTypes:
  - Egress
  egress:
  - to:
    - namespaceSelector: {}
    - ipBlock:
        cidr: 10.0.0.0/8
    - ipBlock:
        cidr: 172.16.0.0/12
    - ipBlock:
        cidr: 192.168.0.0/16
    - ipBlock:
        cidr: 169.254.0.0/16
    - ipBlock:
        cidr: fc00::/7
    - ipBlock:
        cidr: fe80::/10
    ports:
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
