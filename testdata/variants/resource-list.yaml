apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: fn.kpt.dev/v1alpha1
  kind: Workload
  metadata:
    name: shop
    annotations:
      config.kubernetes.io/local-config: 'true'
  spec:
    image: ghcr.io/acme/shop:1.10.0
    port: 8080
    replicas: 2
    env:
      GREETING: grüß dich
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: menu
  data:
    drink: café
