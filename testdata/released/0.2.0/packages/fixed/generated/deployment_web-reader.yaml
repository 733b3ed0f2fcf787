apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-reader
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/component: reader
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web-reader
    fn.kpt.dev/seal: s12mk7epefpawp49wdgr
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/component: reader
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web
        app.kubernetes.io/instance: web
        app.kubernetes.io/component: reader
        app.kubernetes.io/managed-by: krm-workload
      annotations:
        fn.kpt.dev/config-hash: b5833917bca34772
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
          containerPort: 80
        envFrom:
        - configMapRef:
            name: flags
        readinessProbe:
          tcpSocket:
            port: api
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
