apiVersion: apps/v1
kind: Deployment
metadata:
  name: payments
  labels:
    app.kubernetes.io/name: payments
    app.kubernetes.io/instance: payments
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: payments
    fn.kpt.dev/generated-name: payments
    fn.kpt.dev/seal: |-
      main st79m1

      s22mktge2mkw21x4e
spec:
  replicas: 3
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: payments
      app.kubernetes.io/instance: payments
  template:
    metadata:
      labels:
        app.kubernetes.io/name: payments
        app.kubernetes.io/instance: payments
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: payments
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: main
        image: registry.example.com/payments:2.4.1
        args:
        - --listen=:50051
        ports:
        - name: grpc
          containerPort: 50051
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
          limits:
            memory: 128Mi
        readinessProbe:
          grpc:
            port: 50051
          periodSeconds: 5
        livenessProbe:
          grpc:
            port: 50051
          failureThreshold: 6
        securityContext:
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
