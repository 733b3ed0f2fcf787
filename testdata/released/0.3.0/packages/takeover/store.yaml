apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: store
  namespace: shop
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/store:1.0.0
  selector: {app: store}
  containerName: server
  env:
    POD: {fieldRef: {fieldPath: metadata.name}}
    URL: http://$(POD):8000
    DEBUG: false
  resources: {requests: {cpu: 0.5, memory: 256Mi}}
  expose:
    service:
      type: NodePort
      annotations: {example.com/team: storefront}
      labels: {tier: front}
      ports:
        - {name: tls, port: 443, targetPort: 8000}
        - {name: api, port: 80, targetPort: 8000, nodePort: 30080}
        - {name: dns, port: 53, protocol: UDP}
    extraServices:
      - {name: store-public, type: LoadBalancer, ports: [tls]}
    ingress:
      hosts: [a.example.com, b.example.com]
      paths: [/store, {path: /robots.txt, pathType: Exact, port: tls}]
      tlsSecretName: store-tls
    route: {gateway: infra/public, sectionName: https, paths: [/a, {path: /b, pathType: Exact}]}
  probes:
    liveness: {httpGet: {path: /healthz, port: admin}}
    startup: {periodSeconds: 5}
  metrics: {path: /stats, interval: 1m, scrapeTimeout: 10s, labels: {release: prometheus}}
  autoscaling: {minReplicas: 2, maxReplicas: 5, memory: 80, behavior: {scaleDown: {stabilizationWindowSeconds: 60}}}
  disruptionBudget: {minAvailable: 50%}
  rollout: {minReadySeconds: 5, progressDeadlineSeconds: 300, revisionHistoryLimit: 3}
  volumes:
    - {name: keys, mountPath: /etc/key, subPath: key, secret: {secretName: keys, defaultMode: 256}}
    - {name: settings, mountPath: /etc/store, configMap: {name: store}}
  envFrom: [{configMapRef: {name: store}}]
  security: {profile: restricted, runAsUser: 1000}
  serviceAccount:
    name: runner
    annotations: {example.com/role: store}
    imagePullSecrets: [registry]
    rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
  podTemplate:
    metadata:
      labels: {track: stable}
      annotations: {example.com/team: storefront}
    spec:
      initContainers: [{name: migrate, image: "registry.example.com/migrate:1.0.0"}]
      containers: [{name: server, ports: [{name: admin, containerPort: 9000}]}]
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: store}}
