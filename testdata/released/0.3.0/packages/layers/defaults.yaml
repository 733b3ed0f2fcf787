apiVersion: fn.kpt.dev/v1alpha1
kind: WorkloadDefaults
metadata:
  name: team
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  match: {names: [web]}
  defaults:
    security: {profile: restricted, runAsUser: 1000}
    podAnnotations: {example.com/team: shop}
    sidecars: [{name: shipper, image: "registry.example.com/shipper:2.1.0", mounts: {logs: /logs}}]
