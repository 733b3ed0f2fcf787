apiVersion: apps/v1
kind: Deployment
metadata:
  name: batch-api
  namespace: shop
  labels:
    app.kubernetes.io/name: batch
    app.kubernetes.io/instance: batch
    app.kubernetes.io/component: api
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop/batch
    fn.kpt.dev/generated-name: batch-api
    fn.kpt.dev/seal: |-
      main 8wpqaw

      s2yzjfd32mk4k723n
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: batch
      app.kubernetes.io/instance: batch
      app.kubernetes.io/component: api
  template:
    metadata:
      labels:
        app.kubernetes.io/name: batch
        app.kubernetes.io/instance: batch
        app.kubernetes.io/component: api
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: runner
      containers:
      - name: main
        image: registry.example.com/batch:1.0.0
        ports:
        - name: api
          containerPort: 8081
        env:
        - name: MODE
          value: slow
        - name: SLOTS
          value: "2"
      nodeSelector:
        pool: batch
