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
    serviceAccount: shared
    port: 80
- {apiVersion: v1, kind: Service, metadata: {name: web, annotations: {internal.config.kubernetes.io/path: service.yaml}}}
results:
- message: Workload web generates an object that collides with Service web (in service.yaml); rename or remove one, or switch that feature off in the Workload
  severity: error
  resourceRef:
    apiVersion: fn.kpt.dev/v1alpha1
    kind: Workload
    name: web
  field:
    path: metadata.name
  file:
    path: workload.yaml
  tags:
    rule: name-collision
    function: krm-workload
