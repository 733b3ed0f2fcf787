# A web application with its database, a migration for each release and a nightly job. One `image` moves all three.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: wiki
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/wiki:2.4.0
  env:
    DB_HOST: wiki-db
    DB_PASSWORD:
      secretKeyRef: {name: wiki-db, key: password}
  files:
    /etc/wiki/wiki.conf: |
      workers = 4
  components:
    web:
      port: 8080
      replicas: 2
      probes:
        readiness: /readyz
      networkPolicy:
        allowTo: [db]
    migrate:
      kind: Job
      args: [migrate]
      job:
        backoffLimit: 2
    digest:
      schedule: "0 3 * * *"
      timeZone: Europe/Berlin
      args: [send-digest]
    db:
      kind: StatefulSet
      image: postgres:17
      port: 5432
      env:
        DB_HOST: {$patch: delete}
        PGDATA: /var/lib/postgresql/data/pgdata
        POSTGRES_PASSWORD: $(DB_PASSWORD)
      files: {$patch: delete}
      storage:
        data: {mountPath: /var/lib/postgresql/data, size: 10Gi}
      networkPolicy:
        allowFrom: [web, migrate, digest]
  patches:
    Service/wiki-web:
      spec:
        sessionAffinity: ClientIP
