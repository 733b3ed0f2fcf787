apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-worker
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/component: worker
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web-worker
    fn.kpt.dev/seal: s12mkfjg2mkawpnjnbhm
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web
        app.kubernetes.io/instance: web
        app.kubernetes.io/component: worker
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: web
      securityContext:
        runAsUser: 2000
      containers:
      - name: main
        image: shop:1.0.0
        ports:
        - name: api
          containerPort: 80
        readinessProbe:
          tcpSocket:
            port: api
