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
    fn.kpt.dev/seal: s13g4csq3g43g4rv0k9v
automountServiceAccountToken: false
