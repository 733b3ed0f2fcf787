# helm plugin install fn-config/helm/plugin
apiVersion: v1
type: postrenderer/v1
name: krm-workload
version: 0.4.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: krm-workload
      args: [render, "-"]
