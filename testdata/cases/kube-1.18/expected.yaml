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
    port: 80
    enableIngress: true
    resources: {requests: {cpu: 0.5}}
    autoscaling: {maxReplicas: 3, cpu: 70}
    disruptionBudget: {maxUnavailable: 1}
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

        s22mk8zh2mk29f8nw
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
          resources:
            requests:
              cpu: "0.5"
          readinessProbe:
            tcpSocket:
              port: api
- apiVersion: v1
  kind: Service
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
    annotations:
      fn.kpt.dev/workload: web
      fn.kpt.dev/generated-name: web
      fn.kpt.dev/seal: s12mk3mf2mk2mkp7x276
      config.kubernetes.io/path: generated/service_web.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: generated/service_web.yaml
      internal.config.kubernetes.io/index: "0"
  spec:
    selector:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
    ports:
    - name: api
      port: 80
      targetPort: 80
- apiVersion: networking.k8s.io/v1beta1
  kind: Ingress
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
    annotations:
      fn.kpt.dev/workload: web
      fn.kpt.dev/generated-name: web
      fn.kpt.dev/seal: s12mk7s72mk2mk41d5fg
      config.kubernetes.io/path: generated/ingress_web.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: generated/ingress_web.yaml
      internal.config.kubernetes.io/index: "0"
  spec:
    rules:
    - http:
        paths:
        - path: /
          pathType: Prefix
          backend:
            serviceName: web
            servicePort: api
- apiVersion: autoscaling/v2beta2
  kind: HorizontalPodAutoscaler
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
    annotations:
      fn.kpt.dev/workload: web
      fn.kpt.dev/generated-name: web
      fn.kpt.dev/seal: s12mk7s72mk2mkdbq9cb
      config.kubernetes.io/path: generated/horizontalpodautoscaler_web.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: generated/horizontalpodautoscaler_web.yaml
      internal.config.kubernetes.io/index: "0"
  spec:
    scaleTargetRef:
      apiVersion: apps/v1
      kind: Deployment
      name: web
    maxReplicas: 3
    metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 70
- apiVersion: policy/v1beta1
  kind: PodDisruptionBudget
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
    annotations:
      fn.kpt.dev/workload: web
      fn.kpt.dev/generated-name: web
      fn.kpt.dev/seal: s12mkdn72mk2mknftdxv
      config.kubernetes.io/path: generated/poddisruptionbudget_web.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: generated/poddisruptionbudget_web.yaml
      internal.config.kubernetes.io/index: "0"
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app.kubernetes.io/name: web
        app.kubernetes.io/instance: web
functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {kubeVersion: 1.18}}
results:
- message: "with no host, the Ingress takes the requests for every host; set `expose.ingress.host`, or `enableIngress: false`"
  severity: warning
  resourceRef:
    apiVersion: fn.kpt.dev/v1alpha1
    kind: Workload
    name: web
  field:
    path: spec.enableIngress
  file:
    path: workload.yaml
  tags:
    rule: no-host
    function: krm-workload
