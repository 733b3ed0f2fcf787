# Copy this file into your package as `Kptfile`, with ../settings.yaml beside it.
# It needs krm-workload on PATH, and `kpt fn render --allow-exec`.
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
    - exec: krm-workload
      configPath: settings.yaml
  validators:
    # Optional: checks the package as the last mutator left it. It also works without the mutator.
    - exec: krm-workload
      configMap:
        mode: check
