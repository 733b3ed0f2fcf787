apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: fn.kpt.dev/v1alpha1
  kind: Workload
  metadata:
    name: web
    annotations:
      config.kubernetes.io/local-config: "true"
      internal.config.kubernetes.io/path: workload.yaml
  spec:
    image: app:1.0.0
    serviceAccount: shared
    args: [--workers, 4]
    replicas: "2"
    env: {A: 1.10, B: NO, C: 0755, D: 10000000, E: on, F: 1_000, G: true, H: 2001-12-14, Y: 1234e56}
    volumes: [{name: keys, mountPath: /keys, readOnly: yes, secret: {secretName: keys, defaultMode: 0400}}]
