apiVersion: batch/v1
kind: CronJob
metadata:
  name: wiki-digest
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: digest
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki-digest
    fn.kpt.dev/seal: |-
      main qhmrz2

      s22mk8h5v8dnw5tkk
spec:
  schedule: 0 3 * * *
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata:
      labels:
        app.kubernetes.io/name: wiki
        app.kubernetes.io/instance: wiki
        app.kubernetes.io/component: digest
        app.kubernetes.io/managed-by: krm-workload
    spec:
      template:
        metadata:
          labels:
            app.kubernetes.io/name: wiki
            app.kubernetes.io/instance: wiki
            app.kubernetes.io/component: digest
            app.kubernetes.io/managed-by: krm-workload
          annotations:
            fn.kpt.dev/config-hash: e128acac7d0d3dc6
        spec:
          serviceAccountName: wiki
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example.com/wiki:2.4.0
            args:
            - send-digest
            env:
            - name: DB_HOST
              value: wiki-db
            - name: DB_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: wiki-db
                  key: password
            volumeMounts:
            - name: workload-files
              mountPath: /etc/wiki/wiki.conf
              subPath: etc_wiki_wiki.conf
              readOnly: true
          volumes:
          - name: workload-files
            configMap:
              name: wiki-digest-files
