apiVersion: v1
kind: ConfigMap
metadata:
  name: store
  namespace: shop
data:
  CURRENCY: EUR
