apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalogue
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app: catalogue
  template:
    metadata:
      labels:
        app: catalogue
    spec:
      containers:
        - name: catalogue
          image: registry.example.com/catalogue:1.10
          env:
            - name: PASSWORD
              valueFrom:
                secretKeyRef:
                  name: catalogue
                  key: password
          ports:
            - containerPort: 8080
          readinessProbe:
            httpGet:
              path: /ready
              port: 8080
---
apiVersion: v1
kind: Service
metadata:
  name: catalogue
  namespace: shop
spec:
  selector:
    app: catalogue
  ports:
    - port: 8080
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: catalogue
  namespace: shop
spec:
  ingressClassName: nginx
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: catalogue
                port:
                  number: 8080
