# Settings for a package: name this file in the Kptfile's `configPath`, or pass it to `--fn-config`.
apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadSettings
metadata:
  name: settings
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  kubeVersion: "1.34"
  rules:
    range-partly-covered: error
  # The first entry that matches an image decides. Images that none matches are allowed.
  images:
    - image: registry.example.com/shop
      tags: ["~1.10", ">=2.0.0 <2.3.0"]
    - image: registry.example.com/*
      tags: [">=0.1.0"] # any release, but no `latest` and no prerelease
