# An agent on every node, which reads the node's logs and may look up pods and nodes in the whole cluster.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: log-agent
  namespace: kube-system
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  kind: DaemonSet
  image: registry.example.com/log-agent:1.3.0
  env:
    NODE_NAME:
      fieldRef: {fieldPath: spec.nodeName}
  resources:
    requests: {cpu: 50m, memory: 64Mi}
  volumes:
    - {name: logs, mountPath: /var/log, readOnly: true, hostPath: {path: /var/log}}
  rollout:
    maxUnavailable: 10%
  serviceAccount:
    clusterRules:
      - apiGroups: [""]
        resources: [nodes, pods]
        verbs: [get, list, watch]
  podTemplate:
    spec:
      tolerations:
        - operator: Exists
