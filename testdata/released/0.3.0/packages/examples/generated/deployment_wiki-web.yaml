apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki-web
  labels:
    app.kubernetes.io/name: wiki
    app.kubernetes.io/instance: wiki
    app.kubernetes.io/component: web
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: wiki
    fn.kpt.dev/generated-name: wiki-web
    fn.kpt.dev/seal: |-
      main qhmrz2

      s22mkz08xbfj4r072
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: wiki
      app.kubernetes.io/instance: wiki
      app.kubernetes.io/component: web
  template:
    metadata:
      labels:
        app.kubernetes.io/name: wiki
        app.kubernetes.io/instance: wiki
        app.kubernetes.io/component: web
        app.kubernetes.io/managed-by: krm-workload
      annotations:
        fn.kpt.dev/config-hash: 028917a596028cae
    spec:
      serviceAccountName: wiki
      containers:
      - name: main
        image: registry.example.com/wiki:2.4.0
        ports:
        - name: api
          containerPort: 8080
        env:
        - name: DB_HOST
          value: wiki-db
        - name: DB_PASSWORD
          valueFrom:
            secretKeyRef:
              name: wiki-db
              key: password
        readinessProbe:
          httpGet:
            path: /readyz
            port: api
        volumeMounts:
        - name: workload-files
          mountPath: /etc/wiki/wiki.conf
          subPath: etc_wiki_wiki.conf
          readOnly: true
      volumes:
      - name: workload-files
        configMap:
          name: wiki-web-files
