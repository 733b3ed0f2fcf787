apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- a: |+
    text

- {apiVersion: v1, kind: Secret, metadata: {name: old, annotations: {fn.kpt.dev/workload: w}}}
# note
- b:
  -
  - &c c
functionConfig: {apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {name: w}, spec: {image: a, serviceAccount: s}}
