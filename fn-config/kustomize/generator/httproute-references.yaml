# kustomize knows nothing of HTTPRoutes. Without this, a renamed Service leaves its route behind.
nameReference:
  - kind: Service
    version: v1
    fieldSpecs:
      - group: gateway.networking.k8s.io
        kind: HTTPRoute
        path: spec/rules/backendRefs/name
