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
    env: {VERSION: "1.10"}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: a, annotations: {fn.kpt.dev/workload: web, kustomize.config.k8s.io/id: b}}}
