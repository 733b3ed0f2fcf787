# For one Workload with no layers. As a generator it needs no Component, and everything below reaches its objects.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
generators:
  - exec.yaml # or container.yaml
configurations:
  - httproute-references.yaml
namePrefix: staging-
namespace: staging
images:
  - name: registry.example.com/shop
    newTag: 1.10.1
configMapGenerator:
  - name: shop
    literals:
      - LOG_LEVEL=debug
