# What every service has, unless it says otherwise.
apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadDefaults
metadata:
  name: platform
spec:
  defaults:
    security: {profile: restricted, runAsUser: 1000}
    resources:
      requests: {cpu: 100m, memory: 64Mi}
      limits: {memory: 128Mi}
    env:
      - LOG_LEVEL: info
    expose:
      ingress: {className: nginx} # only where a Workload has an Ingress
---
apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadDefaults
metadata:
  name: grpc
spec:
  match:
    labels: {protocol: grpc}
  defaults:
    expose:
      service: {enabled: true, port: 50051}
    probes:
      readiness: {enabled: true, grpc: {}}
      liveness: {enabled: true, grpc: {}}
