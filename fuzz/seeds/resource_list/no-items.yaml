apiVersion: config.kubernetes.io/v1
kind: ResourceList
functionConfig: {apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {name: w}, spec: {image: a, serviceAccount: s}}
results:
- message: >
    text
