apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ledger}
spec:
  serviceName: ledger-peers
  podManagementPolicy: Parallel
  replicas: 3
  selector:
    matchLabels: {app: ledger}
  template:
    metadata:
      labels: {app: ledger, tier: data}
    spec:
      securityContext: {fsGroup: 999}
      containers:
        - name: ledger
          image: registry.example.com/ledger:7
          ports:
            - {name: sql, containerPort: 5432}
            - {name: metrics, containerPort: 9187}
          volumeMounts:
            - {name: data, mountPath: /var/lib/ledger}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata: {name: ledger-peers}
spec:
  clusterIP: None
  selector: {app: ledger}
  ports:
    - {name: sql, port: 5432}
---
apiVersion: v1
kind: Service
metadata:
  name: ledger
  labels: {scraped: ledger, tier: data}
spec:
  selector: {app: ledger}
  ports:
    - {name: sql, port: 5432}
    - {name: metrics, port: 9187}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: ledger}
spec:
  selector:
    matchLabels: {scraped: ledger}
  endpoints:
    - {port: metrics, interval: 30s, honorLabels: true}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: ledger}
spec:
  schedule: "0 3 * * *"
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: OnFailure
          serviceAccountName: tools
          containers:
            - name: backup
              image: registry.example.com/ledger:7
              command:
                - sh
                - -c
                - |
                  # Not a comment.
                  dump > /tmp/ledger.sql
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: tools
      containers:
        - {name: migrate, image: "registry.example.com/ledger:7", args: [migrate, "--to", "012"]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: tools}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: shipper}
spec:
  updateStrategy: {type: OnDelete}
  selector:
    matchLabels: {name: shipper}
  template:
    metadata:
      labels: {name: shipper}
    spec:
      serviceAccountName: shipper
      tolerations:
        - operator: Exists
      containers:
        - name: shipper
          image: registry.example.com/shipper:3.2
          volumeMounts:
            - {name: logs, mountPath: /var/log}
            - {name: root, mountPath: /host, mountPropagation: HostToContainer}
      volumes:
        - {name: logs, hostPath: {path: /var/log}}
        - {name: root, hostPath: {path: /srv}}
        - {name: spare, emptyDir: {}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: shipper}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: shipper}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: shipper}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shipper}
subjects:
  - {kind: ServiceAccount, name: shipper}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: shipper}
spec:
  podSelector:
    matchLabels: {name: shipper}
  egress: [{}]
