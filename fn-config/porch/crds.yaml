# Lets a cluster hold the layers that Porch injects into packages. No controller reads them.
# The function checks a `spec` when it renders, so the server keeps every field of it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: workloaddefaults.fn.kpt.dev
spec:
  group: fn.kpt.dev
  scope: Namespaced
  names: {kind: WorkloadDefaults, plural: workloaddefaults, singular: workloaddefaults}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: Values that fill what Workloads leave unset.
          type: object
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: workloadoverlays.fn.kpt.dev
spec:
  group: fn.kpt.dev
  scope: Namespaced
  names: {kind: WorkloadOverlay, plural: workloadoverlays, singular: workloadoverlay}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: How one environment differs.
          type: object
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
