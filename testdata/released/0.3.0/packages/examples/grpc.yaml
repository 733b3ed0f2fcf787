# An internal gRPC service, with a headless Service for clients that balance their own calls.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: payments
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/payments:2.4.1
  args: ["--listen=:50051"]
  replicas: 3
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 128Mi}
  expose:
    service:
      ports:
        - {name: grpc, port: 50051, appProtocol: kubernetes.io/h2c}
    extraServices:
      - {name: payments-headless, headless: true}
  probes:
    # The port is derived: these call the gRPC health service on 50051.
    readiness: {grpc: {}, periodSeconds: 5}
    liveness: {grpc: {}, failureThreshold: 6}
  rollout:
    maxSurge: 1
    maxUnavailable: 0
  security:
    profile: restricted
    runAsUser: 65532
    readOnlyRootFilesystem: true
