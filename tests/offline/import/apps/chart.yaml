---
# Source: relay/templates/account.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: relay-account
  namespace: mail
  labels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod, helm.sh/chart: relay-2.1.0}
automountServiceAccountToken: true
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: relay-reader
  labels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod, helm.sh/chart: relay-2.1.0}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [list]}
  - {nonResourceURLs: [/metrics], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: relay-reads
  labels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod, helm.sh/chart: relay-2.1.0}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: relay-reader}
subjects:
  - {kind: ServiceAccount, name: relay-account, namespace: mail}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: relay-views
  namespace: mail
  labels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod, helm.sh/chart: relay-2.1.0}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
  - {kind: ServiceAccount, name: relay-account, namespace: mail}
---
apiVersion: v1
kind: Service
metadata:
  name: relay
  namespace: mail
  labels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod, helm.sh/chart: relay-2.1.0}
spec:
  type: ClusterIP
  selector: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod}
  ports:
    - {name: web, port: 80, targetPort: http, protocol: TCP}
    - {name: metrics, port: 9154, targetPort: metrics}
---
apiVersion: v1
kind: Service
metadata:
  name: relay-smtp
  namespace: mail
  labels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod, helm.sh/chart: relay-2.1.0}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/name: relay}
  ports:
    - {port: 25, targetPort: 2525}
---
# Source: relay/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: relay
  namespace: mail
  labels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod, helm.sh/chart: relay-2.1.0}
  annotations:
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod}
  template:
    metadata:
      labels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod}
      annotations: {checksum/settings: 4f1c}
    spec:
      serviceAccountName: relay-account
      securityContext: {}
      containers:
        - name: server
          image: "registry.example.com/relay:2.1.0"
          securityContext: {capabilities: {drop: [ALL]}}
          ports:
            - {name: http, containerPort: 8025, protocol: TCP}
          readinessProbe:
            httpGet: {path: /, port: http}
          resources:
            requests: {cpu: 100m}
        - name: exporter
          image: registry.example.com/exporter:0.3.0
          ports:
            - {name: metrics, containerPort: 9154}
          resources:
            requests: {cpu: 10m}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: relay
  namespace: mail
  labels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod, helm.sh/chart: relay-2.1.0}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: relay}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 600}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: relay-budget
  namespace: mail
  labels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod, helm.sh/chart: relay-2.1.0}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: relay}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: relay
  namespace: mail
  labels: {app.kubernetes.io/name: relay, app.kubernetes.io/instance: prod, helm.sh/chart: relay-2.1.0}
spec:
  parentRefs:
    - {name: public, namespace: infra}
  hostnames: [mail.example.com]
  rules:
    - matches:
        - path: {type: PathPrefix, value: /inbox}
      backendRefs:
        - {name: relay, port: 80}
