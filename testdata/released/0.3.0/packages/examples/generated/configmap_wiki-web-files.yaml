apiVersion: v1
kind: ConfigMap
metadata:
  name: wiki-web-files
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: web
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki-web-files
    fn.kpt.dev/seal: s12mk8pc2mk2mkjm8694
data:
  etc_wiki_wiki.conf: |
    workers = 4
