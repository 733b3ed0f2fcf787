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
          - containerPort: 8000
          readinessProbe:
            httpGet:
              path: /
              port: 8000
- apiVersion: v1
  kind: Service
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
      fn.kpt.dev/metrics: web
  spec:
    selector:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
    ports:
    - port: 80
      targetPort: 8000
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
  spec:
    rules:
    - host: a.example.com
      http:
        paths:
        - path: /
          pathType: Prefix
          backend:
            service:
              name: web
              port:
                number: 80
- apiVersion: monitoring.coreos.com/v1
  kind: ServiceMonitor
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
        fn.kpt.dev/metrics: web
    endpoints:
    - targetPort: 8000
      path: /metrics
