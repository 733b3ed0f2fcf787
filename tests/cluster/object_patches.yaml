# A Workload's `spec` that gives every built-in kind, and patches for each.
base:
  image: app:1.0.0
  serviceAccount:
    imagePullSecrets: [a]
    rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
    clusterRules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]
  env: {A: a, B: b}
  labels: {tier: front}
  components:
    api:
      files: {/a.conf: a}
      storage: {data: {mountPath: /data, size: 1Gi, accessModes: [ReadWriteMany]}}
      resources: {requests: {cpu: 1}}
      expose:
        service: {ports: [{name: api, port: 80, targetPort: 8000}, {name: admin, port: 81}]}
        ingress: {host: a.example.com, tlsSecretName: tls}
      rollout: {maxSurge: 1}
      autoscaling: {maxReplicas: 3, cpu: 50}
      disruptionBudget: {maxUnavailable: 1}
      networkPolicy: {allowFrom: [job]}
    db: {kind: StatefulSet, statefulSet: {serviceName: db}, storage: {data: {mountPath: /data, size: 1Gi}}}
    agent: {kind: DaemonSet, rollout: {maxUnavailable: 2}}
    job: {kind: Job, job: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: a}]}]}}}
    cron: {schedule: "@daily"}
patches:
  ServiceAccount:
    - {imagePullSecrets: [{name: b}], secrets: [{name: a}]}
    - {metadata: {labels: {a: b}, finalizers: [example.com/a], ownerReferences: [{apiVersion: v1, kind: A, name: a, uid: a}]}}
  Role: [{rules: [{apiGroups: [apps], resources: [deployments], verbs: [list]}]}]
  ClusterRole: [{rules: null, aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}}]
  RoleBinding: [{subjects: [{kind: Group, name: a}], roleRef: {kind: ClusterRole}}]
  ClusterRoleBinding: [{subjects: [{kind: User, name: a}]}]
  ConfigMap: [{data: {more: b}, binaryData: {blob: AAEC}}, {data: {$patch: replace, a.conf: b}}]
  PersistentVolumeClaim: [{spec: {accessModes: [ReadOnlyMany], resources: {limits: {storage: 2Gi}}}}]
  Deployment:
    - {spec: {strategy: {$retainKeys: [type], type: Recreate}}}
    - {spec: {strategy: {rollingUpdate: {maxUnavailable: 0}}}, metadata: {labels: {tier: null}}}
    - {spec: {template: {spec: {containers: [{name: main, ports: [{containerPort: 81, hostPort: 81}], env: [{name: A, $patch: delete}]}]}}}}
  StatefulSet:
    - {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 2Gi}}}}]}}
    - {spec: {template: {spec: {containers: [{name: proxy, image: "a:1"}, {name: main, volumeMounts: [{mountPath: /data, readOnly: true}]}]}}}}
  DaemonSet:
    - {spec: {updateStrategy: {$patch: replace, type: OnDelete}}}
    - {spec: {template: {spec: {tolerations: [{operator: Exists}], containers: [{name: main, env: [{name: C, value: c}]}]}}}}
  Job:
    - {spec: {podFailurePolicy: {rules: [{action: Count, onPodConditions: [{type: b}]}]}}}
    - {spec: {template: {spec: {containers: [{name: main, env: [{$patch: replace}, {name: C, value: c}]}]}}}}
  CronJob:
    - {spec: {concurrencyPolicy: null, jobTemplate: {spec: {template: {spec: {containers: [{name: main, env: [{name: B, value: c}]}]}}}}}}
  Service:
    - {spec: {ports: [{port: 80, appProtocol: http}, {port: 82, name: more}]}}
    - {spec: {ports: [{port: 81, $patch: delete}], selector: {a: b}, externalIPs: [192.0.2.1]}}
    - {spec: {ports: [{$patch: replace}, {port: 443}]}}
  Ingress: [{spec: {tls: [{secretName: other}], rules: [{host: b.example.com}]}}]
  HorizontalPodAutoscaler:
    - {spec: {metrics: [{type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: "1"}}}]}}
  PodDisruptionBudget:
    - {spec: {maxUnavailable: null, minAvailable: 1}}
    - {spec: {selector: {matchLabels: {tier: front}}}}
  NetworkPolicy: [{spec: {ingress: [{ports: [{port: 80}]}], policyTypes: [Egress], podSelector: {matchLabels: {a: b}}}}]
