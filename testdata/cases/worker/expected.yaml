apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: fn.kpt.dev/v1alpha1
  kind: Workload
  metadata:
    name: web
    namespace: jobs
    annotations:
      config.kubernetes.io/local-config: "true"
      internal.config.kubernetes.io/path: workload.yaml
  spec:
    image: app:1.0.0
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: web
    namespace: jobs
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
    annotations:
      fn.kpt.dev/workload: jobs/web
      fn.kpt.dev/generated-name: web
      fn.kpt.dev/seal: s116c7s72mk2mkj4b9sv
      config.kubernetes.io/path: generated/jobs/serviceaccount_web.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: generated/jobs/serviceaccount_web.yaml
      internal.config.kubernetes.io/index: "0"
  automountServiceAccountToken: false
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    namespace: jobs
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
    annotations:
      fn.kpt.dev/workload: jobs/web
      fn.kpt.dev/generated-name: web
      fn.kpt.dev/seal: |-
        main qpse07

        s216c8zh2mkavpzq4
      config.kubernetes.io/path: generated/jobs/deployment_web.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: generated/jobs/deployment_web.yaml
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
        serviceAccountName: web
        containers:
        - name: main
          image: app:1.0.0
