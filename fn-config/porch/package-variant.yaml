# Makes a deployable copy of a blueprint that holds Workloads.
#
# Porch puts these mutators before the blueprint's own. The blueprint's Kptfile must therefore not
# list krm-workload among its mutators: that later run would undo set-namespace.
apiVersion: config.porch.kpt.dev/v1alpha1
kind: PackageVariant
metadata:
  name: shop-staging
  namespace: default
spec:
  upstream:
    repo: blueprints
    package: shop
    revision: 1
  downstream:
    repo: staging
    package: shop
  pipeline:
    mutators:
      # Replace registry.example.com with the registry that you pushed the image to.
      - image: registry.example.com/krm-workload:v0.1.0
      - image: ghcr.io/kptdev/krm-functions-catalog/set-namespace:v0.4.1
        configMap:
          namespace: staging
