apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: prod
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: web
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: web
    fn.kpt.dev/generated-name: web
    fn.kpt.dev/seal: |-
      main r43vzz

      shipper 1xqecs

      migrate xq7610

      s22jsc269an4eqank
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web
        app.kubernetes.io/instance: web
        app.kubernetes.io/managed-by: krm-workload
      annotations:
        example.com/team: shop
    spec:
      serviceAccountName: web
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      initContainers:
      - name: migrate
        image: registry.example.com/web:1.0.0
        args:
        - migrate
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
      containers:
      - name: main
        image: registry.example.com/web:1.4.2
        args:
        - serve
        ports:
        - name: api
          containerPort: 8080
        env:
        - name: LOG
          value: warn
        - name: DB
          valueFrom:
            secretKeyRef:
              name: db
              key: url
        readinessProbe:
          tcpSocket:
            port: api
        volumeMounts:
        - name: logs
          mountPath: /var/log/web
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
      - name: shipper
        image: registry.example.com/shipper:2.1.0
        volumeMounts:
        - name: logs
          mountPath: /logs
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
      volumes:
      - name: logs
        emptyDir: {}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: web
            app.kubernetes.io/instance: web
