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
    enableIngress: true
    resources: {requests: {cpu: 0.5}}
    autoscaling: {maxReplicas: 3, cpu: 70}
    disruptionBudget: {maxUnavailable: 1}
functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {kubeVersion: 1.18}}
