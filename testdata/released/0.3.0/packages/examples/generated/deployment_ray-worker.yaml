apiVersion: apps/v1
kind: Deployment
metadata:
  name: ray-worker
  labels:
    app.kubernetes.io/name: ray
    app.kubernetes.io/instance: ray
    app.kubernetes.io/component: worker
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: ray
    fn.kpt.dev/generated-name: ray-worker
    fn.kpt.dev/seal: |-
      main p7pf7j

      s22mkadn2mkteyen6
spec:
  replicas: 4
  selector:
    matchLabels:
      app.kubernetes.io/name: ray
      app.kubernetes.io/instance: ray
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ray
        app.kubernetes.io/instance: ray
        app.kubernetes.io/component: worker
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: ray
      containers:
      - name: main
        image: rayproject/ray:2.40.0
        command:
        - ray
        - start
        - --block
        args:
        - --address=ray-head:6379
        resources:
          requests:
            cpu: "4"
            memory: 8Gi
          limits:
            memory: 8Gi
