apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
  spec:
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
      spec:
        serviceAccountName: shared
        containers:
        - name: main
          image: app:1.0.0
          ports:
          - name: api
            containerPort: 8000
          readinessProbe:
            tcpSocket:
              port: api
- apiVersion: v1
  kind: Service
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
  spec:
    selector:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
    ports:
    - name: api
      port: 8000
      targetPort: 8000
results:
- message: no port is given, so `api` is 8000; set `port` to choose another
  severity: info
  resourceRef:
    apiVersion: fn.kpt.dev/v1alpha1
    kind: Workload
    name: web
  field:
    path: spec.expose
  tags:
    rule: default-port
    function: krm-workload
