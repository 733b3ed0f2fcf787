apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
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
      fn.kpt.dev/external-workload: "true"
      fn.kpt.dev/seal: |-
        main qpse07

        s22mk8zh2mkp0ghnx
      config.kubernetes.io/path: generated/deployment_web.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: generated/deployment_web.yaml
      internal.config.kubernetes.io/index: "0"
  spec:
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
functionConfig: {apiVersion: fn.kpt.dev/v1alpha1, kind: Workload, metadata: {name: web}, spec: {image: 'app:1.0.0', serviceAccount: shared}}
