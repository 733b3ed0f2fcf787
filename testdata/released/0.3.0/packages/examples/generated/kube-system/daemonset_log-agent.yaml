apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-agent
  namespace: kube-system
  labels:
    app.kubernetes.io/name: log-agent
    app.kubernetes.io/instance: log-agent
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: kube-system/log-agent
    fn.kpt.dev/generated-name: log-agent
    fn.kpt.dev/seal: |-
      main r8sz4y

      s2t6dcfc2mktsgfr4
spec:
  updateStrategy:
    rollingUpdate:
      maxUnavailable: 10%
  selector:
    matchLabels:
      app.kubernetes.io/name: log-agent
      app.kubernetes.io/instance: log-agent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: log-agent
        app.kubernetes.io/instance: log-agent
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: log-agent
      containers:
      - name: main
        image: registry.example.com/log-agent:1.3.0
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
        volumeMounts:
        - name: logs
          mountPath: /var/log
          readOnly: true
      volumes:
      - name: logs
        hostPath:
          path: /var/log
      tolerations:
      - operator: Exists
