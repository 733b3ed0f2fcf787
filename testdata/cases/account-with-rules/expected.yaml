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
    serviceAccount: {name: runner, imagePullSecrets: [registry], rules: [{apiGroups: [''], resources: [configmaps], verbs: [get]}]}
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: runner
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
    annotations:
      fn.kpt.dev/workload: web
      fn.kpt.dev/generated-name: runner
      fn.kpt.dev/seal: s12mk7s72mk2mk9cm6ft
      config.kubernetes.io/path: generated/serviceaccount_runner.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: generated/serviceaccount_runner.yaml
      internal.config.kubernetes.io/index: "0"
  automountServiceAccountToken: true
  imagePullSecrets:
  - name: registry
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
    annotations:
      fn.kpt.dev/workload: web
      fn.kpt.dev/generated-name: web
      fn.kpt.dev/seal: s12mk7s72mk2mk72dza5
      config.kubernetes.io/path: generated/role_web.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: generated/role_web.yaml
      internal.config.kubernetes.io/index: "0"
  rules:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - get
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    name: web
    labels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: web
      app.kubernetes.io/managed-by: krm-workload
    annotations:
      fn.kpt.dev/workload: web
      fn.kpt.dev/generated-name: web
      fn.kpt.dev/seal: s12mk7s72mk2mkx8mmkc
      config.kubernetes.io/path: generated/rolebinding_web.yaml
      config.kubernetes.io/index: "0"
      internal.config.kubernetes.io/path: generated/rolebinding_web.yaml
      internal.config.kubernetes.io/index: "0"
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: Role
    name: web
  subjects:
  - name: runner
    kind: ServiceAccount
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

        s22mk8zh2mkym31y8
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
        serviceAccountName: runner
        containers:
        - name: main
          image: app:1.0.0
