# One run expands every Workload among the resources, with shared settings. It comes after this
# file's own `images` and `patches`, so put those in an overlay if they are meant for the output.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - workload.yaml
transformers:
  - exec.yaml # or container.yaml
