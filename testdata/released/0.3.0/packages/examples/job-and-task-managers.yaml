# A Flink session cluster. Both components run as one account, which may keep state in ConfigMaps.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: flink
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: flink:1.20.1
  env:
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: flink-jobmanager
      blob.server.port: 6124
      taskmanager.numberOfTaskSlots: 2
  resources:
    requests: {cpu: 1, memory: 2Gi}
    limits: {memory: 2Gi}
  serviceAccount:
    rules:
      - apiGroups: [""]
        resources: [configmaps]
        verbs: [get, list, watch, create, update, patch, delete]
  security:
    profile: restricted
    runAsUser: 9999
    runAsGroup: 9999
    fsGroup: 9999
  components:
    jobmanager:
      args: [jobmanager]
      expose:
        service:
          ports:
            - {name: api, port: 8081}
            - {name: rpc, port: 6123}
            - {name: blob, port: 6124}
      probes:
        readiness: /config
    taskmanager:
      args: [taskmanager]
      replicas: 3
      disruptionBudget:
        minAvailable: 2
