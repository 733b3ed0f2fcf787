---
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: ledger
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  bare: true
  kind: StatefulSet
  image: registry.example.com/ledger:7
  expose:
    service:
      labels:
        scraped: ledger
        tier: data
      ports:
        - name: sql
          port: 5432
        - name: metrics
          port: 9187
    extraServices:
      - name: ledger-peers
        headless: true
        ports: [sql]
  metrics:
    port: metrics
    interval: 30s
    selector:
      scraped: ledger
    endpoint:
      honorLabels: true
  storage:
    data:
      mountPath: /var/lib/ledger
      size: 10Gi
  security:
    fsGroup: 999
  replicas: 3
  statefulSet:
    serviceName: ledger-peers
    podManagementPolicy: Parallel
  selector:
    app: ledger
  podLabels:
    tier: data
---
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: ledger-cronjob
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  bare: true
  name: ledger
  schedule: 0 3 * * *
  image: registry.example.com/ledger:7
  containerName: backup
  command:
    - sh
    - -c
    - |
      # Not a comment.
      dump > /tmp/ledger.sql
  cronJob:
    successfulJobsHistoryLimit: 1
  job:
    backoffLimit: 2
  serviceAccount: tools
  podTemplate:
    spec:
      restartPolicy: OnFailure
---
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: migrate
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  bare: true
  kind: Job
  image: registry.example.com/ledger:7
  args: [migrate, --to, "012"]
  job:
    ttlSecondsAfterFinished: 600
  serviceAccount: tools
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: tools}
---
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: shipper
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  bare: true
  kind: DaemonSet
  image: registry.example.com/shipper:3.2
  volumes:
    - name: logs
      mountPath: /var/log
      hostPath:
        path: /var/log
    - name: root
      hostPath:
        path: /srv
  mounts:
    root:
      mountPath: /host
      mountPropagation: HostToContainer
  rollout:
    type: OnDelete
  tolerations:
    - operator: Exists
  selector:
    name: shipper
  serviceAccount:
    rules:
      - get: [pods]
  podTemplate:
    spec:
      volumes:
        - name: spare
          emptyDir: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: shipper}
spec:
  podSelector:
    matchLabels: {name: shipper}
  egress: [{}]
