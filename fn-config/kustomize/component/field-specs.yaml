# kustomize does not know these two kinds.
nameReference:
  # A route follows its Service through `namePrefix` and `nameSuffix`.
  - kind: Service
    version: v1
    fieldSpecs:
      - group: gateway.networking.k8s.io
        kind: HTTPRoute
        path: spec/rules/backendRefs/name
commonLabels:
  # A monitor's selector follows `labels` with `includeSelectors`.
  - group: monitoring.coreos.com
    kind: ServiceMonitor
    path: spec/selector/matchLabels
