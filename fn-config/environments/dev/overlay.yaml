apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadOverlay
metadata:
  name: dev
spec:
  namespace: shop-dev
  all:
    env:
      - LOG_LEVEL: debug
