apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: wiki-db
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: db
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki-db
    fn.kpt.dev/seal: |-
      main xb0zme

      s22mkc562mk9xdxyv
spec:
  serviceName: wiki-db-headless
  selector:
    matchLabels:
      app.kubernetes.io/name: wiki
      app.kubernetes.io/instance: wiki
      app.kubernetes.io/component: db
  template:
    metadata:
      labels:
        app.kubernetes.io/name: wiki
        app.kubernetes.io/instance: wiki
        app.kubernetes.io/component: db
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: wiki
      containers:
      - name: main
        image: postgres:17
        ports:
        - name: api
          containerPort: 5432
        env:
        - name: DB_PASSWORD
          valueFrom:
            secretKeyRef:
              name: wiki-db
              key: password
        - name: PGDATA
          value: /var/lib/postgresql/data/pgdata
        - name: POSTGRES_PASSWORD
          value: $(DB_PASSWORD)
        readinessProbe:
          tcpSocket:
            port: api
        volumeMounts:
        - name: data
          mountPath: /var/lib/postgresql/data
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 10Gi
