# What the examples lack: a claim, bindings to existing roles, a peer in another Workload, and a pod's own selectors.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: archive
  namespace: records
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/shop:1.10.0
  port: 8000
  storage:
    scans: {mountPath: /scans, size: 1Gi}
  serviceAccount:
    roles: [reader]
    clusterRoles: [view]
  networkPolicy:
    allowFrom: [log-agent]
  podTemplate:
    spec:
      initContainers:
        - {name: unpack, image: "registry.example.com/shop:1.9.0"}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: archive}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: archive}
