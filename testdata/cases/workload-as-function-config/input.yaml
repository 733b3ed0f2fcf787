apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
functionConfig: {apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {name: web}, spec: {image: 'app:1.0.0', serviceAccount: shared}}
