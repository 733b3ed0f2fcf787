apiVersion: config.kubernetes.io/v1
kind: ResourceList
results:
  - a: |
      text
  - tags:
      function: krm-workload
  - b
items:
- kind: workload
