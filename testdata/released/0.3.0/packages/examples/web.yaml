# A public web service: two ports, TLS at the Ingress, scraped by Prometheus, scaled on CPU.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: shop
  labels:
    app.kubernetes.io/part-of: storefront
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/shop:1.10.0
  env:
    WORKERS: 4
    DB_PASSWORD:
      secretKeyRef: {name: shop-db, key: password}
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 512Mi}
  expose:
    service:
      ports:
        # Probes and the Ingress use the port named api; the ServiceMonitor uses metrics.
        - {name: api, port: 80, targetPort: 8000}
        - {name: metrics, port: 9090}
    ingress:
      className: nginx
      host: shop.example.com
      tlsSecretName: shop-tls
  probes:
    readiness: /readyz
    liveness: /healthz
  metrics:
    interval: 30s
  autoscaling:
    minReplicas: 2
    maxReplicas: 10
    cpu: 70 # percent of the request
  disruptionBudget:
    maxUnavailable: 1
  security:
    profile: restricted
