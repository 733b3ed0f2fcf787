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
    prefixes: ["", ghcr.io/acme, '']
    podExecutor:
      tags:
        - 'v0.5.1' # warmed first
        - "~0.4"
        - v0.5.1

      timeToLive: 30m
