apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
  labels:
    app.kubernetes.io/name: cache
    app.kubernetes.io/instance: cache
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: cache
    fn.kpt.dev/generated-name: cache
    fn.kpt.dev/seal: |-
      main 9271ke

      s22mkj272mkthngdb
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: cache
      app.kubernetes.io/instance: cache
  template:
    metadata:
      labels:
        app.kubernetes.io/name: cache
        app.kubernetes.io/instance: cache
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: cache
      containers:
      - name: main
        image: registry.example.com/cache:1.0.0
        ports:
        - name: api
          containerPort: 6379
        readinessProbe:
          tcpSocket:
            port: api
