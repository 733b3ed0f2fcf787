# Mount this at /home/argocd/cmp-server/config/plugin.yaml in a sidecar of argocd-repo-server. The sidecar runs
# /var/run/argocd/argocd-cmp-server, and its image needs krm-workload, sh and grep.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: krm-workload
spec:
  discover:
    find:
      # An application's folder holds a Workload or a layer, or lists the Component.
      command: [sh, -c, "grep -rlE 'fn[.]kpt[.]dev/v1alpha1|krm-workload' . || true"]
  generate:
    command: [krm-workload, render, .]
