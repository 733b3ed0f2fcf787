apiVersion: v1
kind: ConfigMap
metadata:
  name: wiki-digest-files
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: digest
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki-digest-files
    fn.kpt.dev/seal: s12mkf2v2mk2mk6xre3q
data:
  etc_wiki_wiki.conf: |
    workers = 4
