apiVersion: apps/v1
kind: Deployment
metadata:
  name: store
  namespace: shop
  labels:
    app: store
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop/store
    fn.kpt.dev/generated-name: store
    fn.kpt.dev/seal: |-
      server rdbfm4

      migrate st16k6

      s2yzjzaydejmvej83
spec:
  minReadySeconds: 5
  progressDeadlineSeconds: 300
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      app: store
  template:
    metadata:
      labels:
        app: store
        app.kubernetes.io/managed-by: krm-workload
        track: stable
      annotations:
        example.com/team: storefront
    spec:
      serviceAccountName: runner
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: server
        image: registry.example.com/store:1.0.0
        ports:
        - name: api
          containerPort: 8000
        - name: dns
          containerPort: 53
          protocol: UDP
        - name: admin
          containerPort: 9000
        envFrom:
        - configMapRef:
            name: store
        env:
        - name: POD
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: URL
          value: http://$(POD):8000
        - name: DEBUG
          value: "false"
        resources:
          requests:
            cpu: "0.5"
            memory: 256Mi
        startupProbe:
          periodSeconds: 5
          tcpSocket:
            port: api
        livenessProbe:
          httpGet:
            path: /healthz
            port: admin
        volumeMounts:
        - name: keys
          mountPath: /etc/key
          subPath: key
        - name: settings
          mountPath: /etc/store
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
      volumes:
      - name: keys
        secret:
          secretName: keys
          defaultMode: 256
      - name: settings
        configMap:
          name: store
      initContainers:
      - name: migrate
        image: registry.example.com/migrate:1.0.0
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app: store
