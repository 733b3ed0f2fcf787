apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailer
  labels:
    app.kubernetes.io/name: mailer
    app.kubernetes.io/instance: mailer
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: mailer
    fn.kpt.dev/generated-name: mailer
    fn.kpt.dev/seal: |-
      main 68zmew

      s22mks0z2mks06w1n
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: mailer
      app.kubernetes.io/instance: mailer
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mailer
        app.kubernetes.io/instance: mailer
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: mailer
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: main
        image: registry.example.com/mailer:0.9.3
        command:
        - mailer
        - consume
        envFrom:
        - secretRef:
            name: mailer-smtp
        env:
        - name: QUEUE_HOST
          value: rabbitmq
        - name: BROKER_URL
          value: amqp://$(QUEUE_HOST):5672
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
          limits:
            memory: 128Mi
        volumeMounts:
        - name: templates
          mountPath: /etc/mailer
          readOnly: true
        - name: scratch
          mountPath: /tmp
        securityContext:
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
      volumes:
      - name: templates
        configMap:
          name: mailer-templates
      - name: scratch
        emptyDir: {}
