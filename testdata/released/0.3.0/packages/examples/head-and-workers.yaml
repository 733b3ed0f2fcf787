# A Ray cluster: one head with its dashboard behind an Ingress, and workers that join it.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: ray
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  # The top level holds the defaults of both components.
  image: rayproject/ray:2.40.0
  command: [ray, start, --block]
  resources:
    requests: {cpu: 1, memory: 4Gi}
    limits: {memory: 4Gi}
  components:
    head:
      args: [--head, --port=6379, --dashboard-host=0.0.0.0]
      expose:
        service:
          ports:
            - {name: gcs, port: 6379}
            - {name: dashboard, port: 8265}
            - {name: client, port: 10001}
        # No port is named api, so the Ingress and the probe each name theirs.
        ingress:
          className: internal # the dashboard runs jobs and has no login
          host: ray.example.com
          port: dashboard
      probes:
        readiness: {tcpSocket: {port: gcs}}
      rollout:
        type: Recreate
    worker:
      args: ["--address=ray-head:6379"]
      replicas: 4
      resources:
        requests: {cpu: 4, memory: 8Gi}
        limits: {memory: 8Gi}
