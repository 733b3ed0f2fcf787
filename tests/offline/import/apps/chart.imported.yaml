---
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: relay
  namespace: mail
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  bare: true
  image: registry.example.com/relay:2.1.0
  containerName: server
  resources:
    requests:
      cpu: 100m
  containerPorts:
    - name: http
      containerPort: 8025
  expose:
    service:
      ports:
        - name: web
          port: 80
          targetPort: http
        - name: metrics
          port: 9154
          targetPort: metrics
    extraServices:
      - name: relay-smtp
        type: LoadBalancer
        selector:
          app.kubernetes.io/name: relay
        ports:
          - port: 25
            targetPort: 2525
    route:
      gateway: infra/public
      host: mail.example.com
      path: /inbox
      port: 80
  probes:
    readiness:
      httpGet:
        port: http
  sidecars:
    - name: exporter
      image: registry.example.com/exporter:0.3.0
      resources:
        requests:
          cpu: 10m
      containerPorts:
        - name: metrics
          containerPort: 9154
  security:
    container:
      capabilities:
        drop: [ALL]
  replicas: 2
  autoscaling:
    minReplicas: 2
    maxReplicas: 6
    cpu: 70
    behavior:
      scaleDown:
        stabilizationWindowSeconds: 600
  disruptionBudget:
    name: relay-budget
    maxUnavailable: 1
    selector:
      app.kubernetes.io/name: relay
  rollout:
    maxUnavailable: 0
  selector:
    app.kubernetes.io/name: relay
    app.kubernetes.io/instance: prod
  selectorOnObjects: true
  objectLabels:
    helm.sh/chart: relay-2.1.0
  podAnnotations:
    checksum/settings: 4f1c
  serviceAccount:
    name: relay-account
    automountToken: true
    bindings:
      relay-views: ClusterRole/view
    clusterRoleName: relay-reader
    clusterBindingName: relay-reads
    clusterRules:
      - list: [namespaces]
      - get: [/metrics]
  patches:
    Service/relay-smtp:
      spec:
        externalTrafficPolicy: Local
