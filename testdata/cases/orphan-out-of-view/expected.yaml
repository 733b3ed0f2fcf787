apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- {apiVersion: v1, kind: Service, metadata: {name: old, annotations: {fn.kpt.dev/workload: old, internal.config.kubernetes.io/path: old.yaml}}}
