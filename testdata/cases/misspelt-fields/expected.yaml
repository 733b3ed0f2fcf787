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
    replica: 2
    prot: 80
    probes: {readiness: /}
    expose: {ingres: {}}
    resources: {limits: {memory: 128MB}}
results:
- message: unknown field `replica`; did you mean `replicas`?
  severity: error
  resourceRef:
    apiVersion: fn.kpt.dev/v1alpha1
    kind: Workload
    name: web
  field:
    path: spec.replica
    currentValue: replica
    proposedValue: replicas
  file:
    path: workload.yaml
  tags:
    rule: unknown-field
    function: krm-workload
- message: unknown field `prot`; did you mean `port`?
  severity: error
  resourceRef:
    apiVersion: fn.kpt.dev/v1alpha1
    kind: Workload
    name: web
  field:
    path: spec.prot
    currentValue: prot
    proposedValue: port
  file:
    path: workload.yaml
  tags:
    rule: unknown-field
    function: krm-workload
- message: unknown field `ingres`; did you mean `ingress`?
  severity: error
  resourceRef:
    apiVersion: fn.kpt.dev/v1alpha1
    kind: Workload
    name: web
  field:
    path: spec.expose.ingres
    currentValue: ingres
    proposedValue: ingress
  file:
    path: workload.yaml
  tags:
    rule: unknown-field
    function: krm-workload
- message: "`128MB` is not a quantity; did you mean `128Mi`?"
  severity: error
  resourceRef:
    apiVersion: fn.kpt.dev/v1alpha1
    kind: Workload
    name: web
  field:
    path: spec.resources.limits.memory
  file:
    path: workload.yaml
  tags:
    rule: invalid-value
    function: krm-workload
