apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - defaults.yaml
  - storefront.yaml
  - catalog.yaml
  - cart.yaml
  - checkout.yaml
  - payments.yaml
  - shoppers.yaml
