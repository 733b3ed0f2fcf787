# Apply this to Porch's cluster, after crds.yaml. The variant gets the overlay's `spec` in blueprint/overlay.yaml.
apiVersion: config.porch.kpt.dev/v1alpha1
kind: PackageVariant
metadata:
  name: shop-prod
  namespace: default
spec:
  upstream: {repo: blueprints, package: shop, workspaceName: v1}
  downstream: {repo: prod, package: shop}
  injectors:
    - {group: fn.kpt.dev, version: v1alpha1, kind: WorkloadOverlay, name: shop-prod}
---
apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadOverlay
metadata:
  name: shop-prod
  namespace: default
spec:
  namespace: shop-prod
  workloads:
    shop:
      args: {$append: [--cache=on]}
      autoscaling: {minReplicas: 4, maxReplicas: 20}
      expose: {route: {host: www.example.com}}
---
# Bind this role to the account of Porch's controllers.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: read-workload-layers
rules:
  - apiGroups: [fn.kpt.dev]
    resources: [workloaddefaults, workloadoverlays]
    verbs: [get, list, watch]
