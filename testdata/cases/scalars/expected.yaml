apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: fn.kpt.dev/v1alpha1
  kind: Workload
  metadata:
    name: web
    annotations:
      config.kubernetes.io/local-config: "true"
      internal.config.kubernetes.io/path: workload.yaml
  spec:
    image: app:1.0.0
    serviceAccount: shared
    args: [--workers, 4]
    replicas: "2"
    env: {A: 1.10, B: NO, C: 0755, D: 10000000, E: on, F: 1_000, G: true, H: 2001-12-14, Y: 1234e56}
    volumes: [{name: keys, mountPath: /keys, readOnly: yes, secret: {secretName: keys, defaultMode: 0400}}]
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
    annotations:
      fn.kpt.dev/workload: web
      fn.kpt.dev/generated-name: web
      fn.kpt.dev/seal: |-
        main qpse07

        s22mk8zh2mkyp3rvm
      config.kubernetes.io/path: generated/deployment_web.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: generated/deployment_web.yaml
      internal.config.kubernetes.io/index: "0"
  spec:
    replicas: 2
    selector:
      matchLabels:
        app.kubernetes.io/name: web
        app.kubernetes.io/instance: web
    template:
      metadata:
        labels:
          app.kubernetes.io/name: web
          app.kubernetes.io/instance: web
          app.kubernetes.io/managed-by: krm-workload
      spec:
        serviceAccountName: shared
        containers:
        - name: main
          image: app:1.0.0
          args:
          - --workers
          - "4"
          env:
          - name: A
            value: "1.10"
          - name: B
            value: "NO"
          - name: C
            value: "0755"
          - name: D
            value: "10000000"
          - name: E
            value: "on"
          - name: F
            value: "1_000"
          - name: G
            value: "true"
          - name: H
            value: "2001-12-14"
          - name: "Y"
            value: "1234e56"
          volumeMounts:
          - name: keys
            mountPath: /keys
            readOnly: true
        volumes:
        - name: keys
          secret:
            secretName: keys
            defaultMode: 256
