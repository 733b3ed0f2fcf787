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
