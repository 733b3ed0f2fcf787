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
          - name: grpc
            containerPort: 9000
          startupProbe:
            httpGet:
              path: /
              port: api
          readinessProbe:
            grpc:
              port: 9000
          livenessProbe:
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
    - name: plain
      port: 81
      targetPort: 8000
    - name: api
      port: 80
      targetPort: 8000
    - name: grpc
      port: 90
      targetPort: 9000
