apiVersion: apps/v1
kind: Deployment
metadata:
  name: hello
  labels:
    app.kubernetes.io/name: hello
    app.kubernetes.io/instance: hello
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: hello
    fn.kpt.dev/generated-name: hello
    fn.kpt.dev/seal: |-
      main 4xxb88

      s22mk2tv2mkyde2cp
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: hello
      app.kubernetes.io/instance: hello
  template:
    metadata:
      labels:
        app.kubernetes.io/name: hello
        app.kubernetes.io/instance: hello
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: hello
      containers:
      - name: main
        image: nginx:1.27
        ports:
        - name: api
          containerPort: 80
        readinessProbe:
          httpGet:
            path: /
            port: api
