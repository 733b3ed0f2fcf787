# Tells Porch how to run this function. Replace registry.example.com with the registry that you
# pushed the image to.
apiVersion: config.porch.kpt.dev/v1alpha1
kind: FunctionConfig
metadata:
  name: krm-workload
  namespace: porch-fn-system
spec:
  image: krm-workload
  prefixes:
    - registry.example.com
  # Starts no pod. Delete it unless the static binary is in the function runner's `functions` directory.
  binaryExecutor:
    path: krm-workload
    tags:
      - v0.4.0
  podExecutor:
    tags:
      - v0.4.0 # first, so that Porch has an image to warm up
      - ">=0.4.0 <0.5.0" # a Porch that compares tags as strings ignores this entry
    timeToLive: 30m
