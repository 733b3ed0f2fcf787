apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: fn.kpt.dev/v1alpha1
  kind: Workload
  metadata:
    name: web
    annotations:
      config.kubernetes.io/local-config: "true"
      internal.config.kubernetes.io/path: workload.yaml
  spec:
    image: app:1.0.0
    serviceAccount: shared
    expose: {service: {ports: [{name: internal, port: 81}, {name: public, port: 80}]}}
    probes: {readiness: /}
results:
- message: there are several ports and none is named `api`; set `port` here to `internal` or `public`
  severity: error
  resourceRef:
    apiVersion: fn.kpt.dev/v1alpha1
    kind: Workload
    name: web
  field:
    path: spec.probes.readiness
  file:
    path: workload.yaml
  tags:
    rule: ambiguous-port
    function: krm-workload
