- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: report, namespace: prod}
  spec:
    schedule: 0 3 * * *
    jobTemplate:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: report
              image: app:1.0.0
              command:
              - |
                echo done
