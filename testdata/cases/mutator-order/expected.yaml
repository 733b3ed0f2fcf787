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
- apiVersion: kpt.dev/v1
  kind: Kptfile
  metadata: {name: p, annotations: {internal.config.kubernetes.io/path: Kptfile}}
  pipeline: {mutators: [{image: "set-namespace:v0.4.1"}, {image: "example.com/krm-workload:v0.1.0"}]}
results:
- message: "`krm-workload` runs later and rebuilds its objects, which undoes `set-namespace` on them, and this entry can't be followed, since it has no config; correct that, or move this entry after it"
  severity: error
  resourceRef:
    apiVersion: kpt.dev/v1
    kind: Kptfile
    name: p
  field:
    path: pipeline.mutators[0].image
  file:
    path: Kptfile
  tags:
    rule: mutator-order
    function: krm-workload
