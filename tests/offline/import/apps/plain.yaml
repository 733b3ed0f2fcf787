# The catalogue, as somebody would type it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalogue
  labels:
    app: catalogue
spec:
  replicas: 2 # one for each zone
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
          imagePullPolicy: IfNotPresent
          ports:
            - containerPort: 8080
              protocol: TCP
          env:
            # Any more and the database runs out of connections.
            - name: WORKERS
              value: "4"
            - name: PASSWORD
              valueFrom:
                secretKeyRef: {name: catalogue, key: password}
            - name: URL
              value: postgres://shop:$(PASSWORD)@db
            - name: EMPTY
          readinessProbe:
            httpGet: {path: /ready, port: 8080}
          livenessProbe:
            tcpSocket: {port: 8080}
            periodSeconds: 30
          resources:
            requests: {cpu: 0.25, memory: 128Mi}
          volumeMounts:
            - {name: settings, mountPath: /etc/catalogue, readOnly: true}
      volumes:
        - name: settings
          configMap: {name: catalogue}
---
apiVersion: v1
kind: Service
metadata:
  name: catalogue
  labels:
    app: catalogue
spec:
  selector:
    app: catalogue
  ports:
    - port: 80
      targetPort: 8080
---
apiVersion:   v1
kind: ConfigMap
metadata: {name: catalogue}   # stays as it is
data: {mode: 'on'}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: storefront
  labels:
    app: catalogue
spec:
  ingressClassName: nginx
  tls:
    - hosts: [shop.example.com]
      secretName: shop-tls
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: catalogue, port: {number: 80}}
