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
