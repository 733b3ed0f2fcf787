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
    enableIngress: false
    expose: {service: {port: 80, enabled: false}, ingress: {host: a.example.com}}
# the user's
- {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: mine}}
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

        s22mk8zh2mkqyvmch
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
          ports:
          - name: api
            containerPort: 80
          readinessProbe:
            tcpSocket:
              port: api
results:
- message: removed, since Workload web no longer asks for it
  severity: info
  resourceRef:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    name: web
  field:
    path: metadata.name
  tags:
    rule: pruned
    function: krm-workload
