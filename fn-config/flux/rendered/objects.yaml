---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: krm-workload
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: krm-workload
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: shop
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shop
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: shop
      containers:
      - name: main
        image: registry.example.com/shop:1.4.1
        ports:
        - name: api
          containerPort: 8080
        readinessProbe:
          tcpSocket:
            port: api
---
apiVersion: v1
kind: Service
metadata:
  name: shop
  namespace: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: krm-workload
spec:
  selector:
    app.kubernetes.io/name: shop
    app.kubernetes.io/instance: shop
  ports:
  - name: api
    port: 8080
    targetPort: 8080
