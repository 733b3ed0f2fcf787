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
    prefixes: [""]
    binaryExecutor:
      path: add-owner
      tags: [">=0.4.0 <0.5.0"]
    podExecutor:
      tags: [latest, "~0.5"]
- apiVersion: kpt.dev/v1
  kind: Kptfile
  metadata:
    name: shop
    annotations:
      internal.config.kubernetes.io/path: Kptfile
  pipeline:
    mutators:
    - image: add-owner:v0.4.1
    validators:
    - image: add-owner
      tag: ">=0.4.3"
results:
- message: "FunctionConfig add-owner serves `v0.4.1`; Porch picks `binaryExecutor`; a stable Porch (`tagMatching: exact`) picks no executor"
  severity: info
  resourceRef:
    apiVersion: kpt.dev/v1
    kind: Kptfile
    name: shop
  field:
    path: pipeline.mutators[0].image
  file:
    path: Kptfile
  tags:
    rule: tag-covered
    function: krm-workload
    executor: binary
    exactExecutor: none
- message: "FunctionConfig add-owner serves only part of `>=0.4.3`, and not `0.6.0`; Porch picks `podExecutor`, whose lifetime and queue limits apply only to the versions in its `tags`; narrow the range, or add to the config's tags; a stable Porch (`tagMatching: exact`) picks no executor"
  severity: warning
  resourceRef:
    apiVersion: kpt.dev/v1
    kind: Kptfile
    name: shop
  field:
    path: pipeline.validators[0].tag
  file:
    path: Kptfile
  tags:
    rule: range-partly-covered
    function: krm-workload
    executor: pod
    exactExecutor: none
    inside: "0.4.3"
    outside: "0.6.0"
- message: "`binaryExecutor` serves `0.4.3`, which is in `>=0.4.3`, but Porch cannot compare two ranges and passes it over; add the entry `0.4.3` to `binaryExecutor.tags`"
  severity: warning
  resourceRef:
    apiVersion: kpt.dev/v1
    kind: Kptfile
    name: shop
  field:
    path: pipeline.validators[0].tag
    currentValue: ">=0.4.3"
    proposedValue: "0.4.3"
  file:
    path: Kptfile
  tags:
    rule: range-match-missed
    function: krm-workload
    inside: "0.4.3"
