apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: fn.kpt.dev/v1alpha1
  kind: Workload
  metadata:
    name: web
    annotations:
      config.kubernetes.io/local-config: "true"
      internal.config.kubernetes.io/path: workload.yaml
  spec:
    image: app:1.0.0
    replica: 2
    prot: 80
    probes: {readiness: /}
    expose: {ingres: {}}
    resources: {limits: {memory: 128MB}}
