apiVersion: v1
kind: ConfigMap
metadata:
  name: wiki-migrate-files
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: migrate
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki-migrate-files
    fn.kpt.dev/seal: s12mkwqf2mk2mkfs73sh
data:
  etc_wiki_wiki.conf: |
    workers = 4
