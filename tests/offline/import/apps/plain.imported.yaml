---
# The catalogue, as somebody would type it.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: catalogue
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  bare: true
  image: registry.example.com/catalogue:1.10
  imagePullPolicy: IfNotPresent
  env:
    # Any more and the database runs out of connections.
    - WORKERS: "4"
    - PASSWORD: {secret: catalogue/password}
    - URL: postgres://shop:$(PASSWORD)@db
    - EMPTY: ""
  resources:
    requests:
      cpu: 0.25
      memory: 128Mi
  port:
    port: 80
    targetPort: 8080
  expose:
    ingress:
      name: storefront
      className: nginx
      host: shop.example.com
      tlsSecretName: shop-tls
  probes:
    readiness: /ready
    liveness:
      tcpSocket: {}
      periodSeconds: 30
  volumes:
    - name: settings
      mountPath: /etc/catalogue
      readOnly: true
      configMap:
        name: catalogue
  replicas: 2 # one for each zone
  selector:
    app: catalogue
  selectorOnObjects: true
---
apiVersion:   v1
kind: ConfigMap
metadata: {name: catalogue}   # stays as it is
data: {mode: 'on'}
