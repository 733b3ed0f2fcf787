apiVersion: apps/v1
kind: Deployment
metadata:
  name: batch-worker
  namespace: shop
  labels:
    app.kubernetes.io/name: batch
    app.kubernetes.io/instance: batch
    app.kubernetes.io/component: worker
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop/batch
    fn.kpt.dev/generated-name: batch-worker
    fn.kpt.dev/seal: |-
      main 8wpqaw

      s2yzjfrn2mk8qzg51
spec:
  replicas: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: batch
      app.kubernetes.io/instance: batch
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: batch
        app.kubernetes.io/instance: batch
        app.kubernetes.io/component: worker
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: runner
      containers:
      - name: main
        image: registry.example.com/batch:1.0.0
        env:
        - name: MODE
          value: fast
        - name: SLOTS
          value: "2"
      nodeSelector:
        pool: batch
        disk: ssd
