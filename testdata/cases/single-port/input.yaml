apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: fn.kpt.dev/v1alpha1
  kind: Workload
  metadata:
    name: web
    annotations: {kustomize.config.k8s.io/id: a}
  spec:
    image: app:1.0.0
    serviceAccount: shared
    port: 8080
    probes: {liveness: /healthz}
