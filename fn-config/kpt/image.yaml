# Copy this file into your package as `Kptfile`, with ../settings.yaml beside it.
# Replace registry.example.com with the registry that you pushed the image to.
apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: my-package
  annotations:
    config.kubernetes.io/local-config: "true"
pipeline:
  mutators:
    # Functions that edit the Workload, such as apply-setters, go before this entry.
    # set-namespace, set-labels, set-annotations and set-image may go on either side; others go after it.
    - image: registry.example.com/krm-workload:v0.4.0
      configPath: settings.yaml
  validators:
    # Optional: checks the package as the last mutator left it. It also works without the mutator.
    - image: registry.example.com/krm-workload:v0.4.0
      configMap:
        mode: check
