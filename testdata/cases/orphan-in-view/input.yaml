apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- {apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: p, annotations: {internal.config.kubernetes.io/path: Kptfile}}}
- {apiVersion: v1, kind: Service, metadata: {name: old, annotations: {fn.kpt.dev/workload: old, internal.config.kubernetes.io/path: generated/old.yaml}}}
