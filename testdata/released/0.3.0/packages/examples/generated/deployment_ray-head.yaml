apiVersion: apps/v1
kind: Deployment
metadata:
  name: ray-head
  labels:
    app.kubernetes.io/name: ray
    app.kubernetes.io/instance: ray
    app.kubernetes.io/component: head
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: ray
    fn.kpt.dev/generated-name: ray-head
    fn.kpt.dev/seal: |-
      main p7pf7j

      s22mkaxp2mkqpcc7z
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: ray
      app.kubernetes.io/instance: ray
      app.kubernetes.io/component: head
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ray
        app.kubernetes.io/instance: ray
        app.kubernetes.io/component: head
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
        - --head
        - --port=6379
        - --dashboard-host=0.0.0.0
        ports:
        - name: gcs
          containerPort: 6379
        - name: dashboard
          containerPort: 8265
        - name: client
          containerPort: 10001
        resources:
          requests:
            cpu: "1"
            memory: 4Gi
          limits:
            memory: 4Gi
        readinessProbe:
          tcpSocket:
            port: gcs
