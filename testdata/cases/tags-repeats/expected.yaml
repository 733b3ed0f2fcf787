apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: config.porch.kpt.dev/v1alpha1
  kind: FunctionConfig
  metadata:
    name: add-owner
    annotations:
      internal.config.kubernetes.io/path: porch.yaml
  spec:
    image: add-owner
    prefixes: ["", ghcr.io/acme]
    podExecutor:
      tags:
        - 'v0.5.1' # warmed first
        - "~0.4"

      timeToLive: 30m
results:
- message: "`\"\"` is already listed; a run that succeeds removes this repeat"
  severity: info
  resourceRef:
    apiVersion: config.porch.kpt.dev/v1alpha1
    kind: FunctionConfig
    name: add-owner
  field:
    path: spec.prefixes[2]
  file:
    path: porch.yaml
  tags:
    rule: duplicate-tag
    function: krm-workload
- message: "`v0.5.1` is already listed; a run that succeeds removes this repeat"
  severity: info
  resourceRef:
    apiVersion: config.porch.kpt.dev/v1alpha1
    kind: FunctionConfig
    name: add-owner
  field:
    path: spec.podExecutor.tags[2]
  file:
    path: porch.yaml
  tags:
    rule: duplicate-tag
    function: krm-workload
