- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web # the shop
    labels: {app: web}
    annotations: {internal.config.kubernetes.io/path: web.yaml}
  spec:
    replicas: 2
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        serviceAccountName: web
        containers:
        - name: web
          image: app:1.0.0 # kpt-set: ${image}
          args: [--port, "80"]
          env:
          - {name: A, value: b}
          ports:
          - {name: http, containerPort: 80}
          readinessProbe:
            httpGet: {path: /, port: http}
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    selector: {app: web}
    ports:
    - {port: 80, targetPort: http}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web}
  spec:
    rules:
    - host: a.example.com
      http:
        paths:
        - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
