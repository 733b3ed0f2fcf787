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
