# Flux applies only the rendered objects. So that they never fall behind, require this step on every pull request:
#
#   krm-workload diff --fail-on change rendered source
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
  namespace: flux-system
spec:
  interval: 10m
  path: ./rendered
  prune: true
  sourceRef: {kind: GitRepository, name: shop}
---
# The bump goes to a branch of its own. On main it would change the Workload, and deploy nothing.
apiVersion: image.toolkit.fluxcd.io/v1
kind: ImageUpdateAutomation
metadata:
  name: shop
  namespace: flux-system
spec:
  interval: 30m
  sourceRef: {kind: GitRepository, name: shop}
  update: {path: ./source}
  git:
    commit:
      author: {email: flux@example.com}
    push: {branch: image-updates}
