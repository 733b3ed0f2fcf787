apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-api
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/component: api
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web-api
    fn.kpt.dev/seal: s12mk8da2mkawpp71y0e
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/component: api
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web
        app.kubernetes.io/instance: web
        app.kubernetes.io/component: api
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: web
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: main
        image: shop:1.0.0
        ports:
        - name: api
          containerPort: 8000
        readinessProbe:
          tcpSocket:
            port: api
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
