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
    enableIngress: false
    expose: {service: {port: 80, enabled: false}, ingress: {host: a.example.com}}
- {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, annotations: {fn.kpt.dev/workload: web}}}
# the user's
- {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: mine}}
