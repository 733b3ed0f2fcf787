# List this folder under `components:` in each environment. It expands the Workloads there, before
# that kustomization's `patches`, `namespace`, `namePrefix`, `labels`, `replicas` and `images`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
transformers:
  - settings.yaml
configurations:
  - field-specs.yaml
