apiVersion: batch/v1
kind: Job
metadata:
  name: wiki-migrate-9e1238f4
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: migrate
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki-migrate
    fn.kpt.dev/seal: |-
      metadata.name v0vsyq

      main qhmrz2

      s22mkqbrjx3ebc22h
spec:
  backoffLimit: 2
  template:
    metadata:
      labels:
        app.kubernetes.io/name: wiki
        app.kubernetes.io/instance: wiki
        app.kubernetes.io/component: migrate
        app.kubernetes.io/managed-by: krm-workload
      annotations:
        fn.kpt.dev/config-hash: a3355725d799487d
    spec:
      serviceAccountName: wiki
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example.com/wiki:2.4.0
        args:
        - migrate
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
          name: wiki-migrate-files
