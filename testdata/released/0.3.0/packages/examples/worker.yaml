# A queue consumer. It declares no port, so it gets no Service and no probe.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: mailer
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/mailer:0.9.3
  command: [mailer, consume]
  replicas: 2
  # The list form keeps this order under kustomize, which sorts maps.
  env:
    - {name: QUEUE_HOST, value: rabbitmq}
    - {name: BROKER_URL, value: "amqp://$(QUEUE_HOST):5672"}
  envFrom:
    - secretRef: {name: mailer-smtp}
  resources:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {memory: 128Mi}
  terminationGracePeriodSeconds: 120 # time to finish the current batch
  volumes:
    - {name: templates, mountPath: /etc/mailer, readOnly: true, configMap: {name: mailer-templates}}
    - {name: scratch, mountPath: /tmp, emptyDir: {}}
  security:
    profile: restricted
    readOnlyRootFilesystem: true
