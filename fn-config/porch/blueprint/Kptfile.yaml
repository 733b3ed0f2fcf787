# Name this file `Kptfile` in the blueprint.
# Replace registry.example.com with the registry that you pushed the image to.
apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: shop
  annotations:
    config.kubernetes.io/local-config: "true"
info:
  description: The shop, for a PackageVariant to deploy
pipeline:
  mutators:
    # Runs after a variant's own setters, so it must not set those that are left to variants.
    - image: ghcr.io/kptdev/krm-functions-catalog/apply-setters:v0.2.2
      configMap:
        version: 1.10.0
    - image: registry.example.com/krm-workload:v0.4.0
