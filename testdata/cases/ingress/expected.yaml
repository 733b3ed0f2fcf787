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
            containerPort: 80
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
      port: 80
      targetPort: 80
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
  spec:
    ingressClassName: nginx
    tls:
    - hosts:
      - a.example.com
      secretName: tls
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
                name: api
