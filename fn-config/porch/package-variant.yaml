# Makes a deployable copy of the package in blueprint/. Porch puts these mutators before the blueprint's own.
apiVersion: config.porch.kpt.dev/v1alpha1
kind: PackageVariant
metadata:
  name: shop-staging
  namespace: default
spec:
  upstream:
    repo: blueprints
    package: shop
    workspaceName: v1 # Porch 1.5.3 ignores `revision`
  downstream:
    repo: staging
    package: shop
  pipeline:
    mutators:
      - image: ghcr.io/kptdev/krm-functions-catalog/set-namespace:v0.4.5
        configMap:
          namespace: staging
      - image: ghcr.io/kptdev/krm-functions-catalog/apply-setters:v0.2.2
        configMap:
          host: shop.staging.example.com
