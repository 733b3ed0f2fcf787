apiVersion: apps/v1
kind: Deployment
metadata:
  name: flink-taskmanager
  labels:
    app.kubernetes.io/name: flink
    app.kubernetes.io/instance: flink
    app.kubernetes.io/component: taskmanager
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: flink
    fn.kpt.dev/generated-name: flink-taskmanager
    fn.kpt.dev/seal: |-
      main j0k96p

      s22mk8ys2mkntgdsx
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: flink
      app.kubernetes.io/instance: flink
      app.kubernetes.io/component: taskmanager
  template:
    metadata:
      labels:
        app.kubernetes.io/name: flink
        app.kubernetes.io/instance: flink
        app.kubernetes.io/component: taskmanager
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: flink
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        runAsGroup: 9999
        fsGroup: 9999
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: main
        image: flink:1.20.1
        args:
        - taskmanager
        env:
        - name: FLINK_PROPERTIES
          value: |
            jobmanager.rpc.address: flink-jobmanager
            blob.server.port: 6124
            taskmanager.numberOfTaskSlots: 2
        resources:
          requests:
            cpu: "1"
            memory: 2Gi
          limits:
            memory: 2Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
