apiVersion: apps/v1
kind: Deployment
metadata:
  name: db
  namespace: data
  labels:
    app.kubernetes.io/name: db
    app.kubernetes.io/instance: db
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: data/db
    fn.kpt.dev/generated-name: db
    fn.kpt.dev/seal: |-
      main 355s8p

      s2s8j0bv2mkda56cq
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: db
      app.kubernetes.io/instance: db
  template:
    metadata:
      labels:
        app.kubernetes.io/name: db
        app.kubernetes.io/instance: db
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: db
      containers:
      - name: main
        image: registry.example.com/db:1.0.0
        ports:
        - name: api
          containerPort: 5432
        readinessProbe:
          tcpSocket:
            port: api
