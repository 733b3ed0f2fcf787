apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web
    fn.kpt.dev/seal: |-
      main xq7610

      s22mk8zh2mkqse913
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web
        app.kubernetes.io/instance: web
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: web
      containers:
      - name: main
        image: registry.example.com/web:1.0.0
        ports:
        - name: api
          containerPort: 8000
        resources:
          requests:
            cpu: 100m
        readinessProbe:
          tcpSocket:
            port: api
