apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: web
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/web:1.0.0
  args: [serve, --verbose]
  port: 8080
  env:
    - LOG: debug
    - DB: {secret: db/url}
  volumes: [{name: logs, mountPath: /var/log/web, emptyDir: {}}]
  initContainers: [{name: migrate, image: "registry.example.com/web:1.0.0", args: [migrate]}]
