# This function's entry for a kpt function catalog. Replace the example.com addresses with your own.
image: registry.example.com/krm-workload
description: Expand Workloads into Kubernetes objects, and check Porch FunctionConfig tag constraints.
tags:
  - mutator
  - validator
sourceURL: https://git.example.com/krm-workload
examplePackageURLs:
  - https://git.example.com/krm-workload/tree/main/fn-config/examples
emails:
  - maintainers@example.com
license: Apache-2.0
