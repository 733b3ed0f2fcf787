apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels:
    app.kubernetes.io/name: shop
    app.kubernetes.io/instance: shop
    app.kubernetes.io/part-of: storefront
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: shop
    fn.kpt.dev/generated-name: shop
    fn.kpt.dev/seal: |-
      main ct89jg

      s22mkhzd2mk9c9kpt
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
        app.kubernetes.io/part-of: storefront
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: shop
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: main
        image: registry.example.com/shop:1.10.0
        ports:
        - name: api
          containerPort: 8000
        - name: metrics
          containerPort: 9090
        env:
        - name: WORKERS
          value: "4"
        - name: DB_PASSWORD
          valueFrom:
            secretKeyRef:
              name: shop-db
              key: password
        resources:
          requests:
            cpu: 250m
            memory: 256Mi
          limits:
            memory: 512Mi
        readinessProbe:
          httpGet:
            path: /readyz
            port: api
        livenessProbe:
          httpGet:
            path: /healthz
            port: api
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
