apiVersion: v1
kind: ServiceAccount
metadata:
  name: embeddings
  labels:
    app.kubernetes.io/name: embeddings
    app.kubernetes.io/instance: embeddings
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: embeddings
    fn.kpt.dev/generated-name: embeddings
    fn.kpt.dev/seal: s12mkcg62mk2mk8b0aya
automountServiceAccountToken: false
