apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- {apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: p, annotations: {internal.config.kubernetes.io/path: Kptfile}}}
results:
- message: removed, since its Workload `old` is gone
  severity: info
  resourceRef:
    apiVersion: v1
    kind: Service
    name: old
  field:
    path: metadata.name
  file:
    path: generated/old.yaml
  tags:
    rule: pruned
    function: krm-workload
