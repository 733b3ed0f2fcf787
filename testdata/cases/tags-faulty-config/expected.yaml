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
    prefixes: ["", ""]
    goExecutor:
      tags: [1.10, "0.4 && 0.5"]
results:
- message: "`\"\"` is already listed; a run that succeeds removes this repeat"
  severity: info
  resourceRef:
    apiVersion: config.porch.kpt.dev/v1alpha1
    kind: FunctionConfig
    name: add-owner
  field:
    path: spec.prefixes[1]
  file:
    path: porch.yaml
  tags:
    rule: duplicate-tag
    function: krm-workload
- message: "`goExecutor` is never used, since Porch has Go code only for `apply-replacements`, `set-namespace` and `starlark`; list the tags under another executor"
  severity: warning
  resourceRef:
    apiVersion: config.porch.kpt.dev/v1alpha1
    kind: FunctionConfig
    name: add-owner
  field:
    path: spec.goExecutor
  file:
    path: porch.yaml
  tags:
    rule: no-go-code
    function: krm-workload
- message: "`1.10` is a number to the API server, which refuses it here; write `\"1.10\"`"
  severity: error
  resourceRef:
    apiVersion: config.porch.kpt.dev/v1alpha1
    kind: FunctionConfig
    name: add-owner
  field:
    path: spec.goExecutor.tags[0]
    currentValue: "1.10"
    proposedValue: "\"1.10\""
  file:
    path: porch.yaml
  tags:
    rule: invalid-tag
    function: krm-workload
- message: "`0.4 && 0.5` is neither an image tag nor a constraint: `&&` joins nothing; join terms with a space or a comma"
  severity: error
  resourceRef:
    apiVersion: config.porch.kpt.dev/v1alpha1
    kind: FunctionConfig
    name: add-owner
  field:
    path: spec.goExecutor.tags[1]
  file:
    path: porch.yaml
  tags:
    rule: invalid-tag
    function: krm-workload
