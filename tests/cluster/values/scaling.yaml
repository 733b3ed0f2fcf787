# Replicas, rollouts, autoscaling and disruption budgets. generator.rs describes the format.
- in: [{replicas: X}, {rollout: {revisionHistoryLimit: X}}]
  good: [0, 1, "3", 2147483647]
  bad: [-1, 2147483648, 1.5, two, true]
- in: [{rollout: {maxSurge: X}}, {rollout: {maxUnavailable: X}}, {disruptionBudget: {minAvailable: X}}, {disruptionBudget: {maxUnavailable: X}}]
  good: [0, 1, "2", 1000, 0%, 25%, 100%, 007%]
  borderline: [101%, 9^30%]
  bad: [-1, -1%, +1%, 1.5, 1.5%, "%", 25 %, half, "", 2147483648]
- in: [{rollout: X}]
  good:
    - {}
    - {type: Recreate, minReadySeconds: 599}
    - {type: RollingUpdate}
    - {maxSurge: 200%, maxUnavailable: 0}
    - {maxSurge: 0, maxUnavailable: 1%}
    - {minReadySeconds: 600, progressDeadlineSeconds: 601}
    - {progressDeadlineSeconds: 1}
  bad:
    - {type: recreate}
    - {type: Recreate, maxSurge: 1}
    - {type: Recreate, maxUnavailable: 1}
    - {maxSurge: 0, maxUnavailable: 0}
    - {maxSurge: 0%, maxUnavailable: "0"}
    - {maxSurge: 00%, maxUnavailable: 0%}
    - {maxUnavailable: 101%}
    - {minReadySeconds: -1}
    - {minReadySeconds: 600}
    - {minReadySeconds: 10, progressDeadlineSeconds: 10}
    - {progressDeadlineSeconds: 0}
    - {rollingUpdate: {maxSurge: 1}}
- in: [{rollout: X}]
  alone: true
  bad: [{type: OnDelete}]
- in: [{disruptionBudget: X}]
  bad: [{}, {minAvailable: 1, maxUnavailable: 1}, {minAvailable: 101%}, {maxUnavailable: 101%}, 1]

- in: [{autoscaling: X, resources: &requests {requests: {cpu: 100m, memory: 64Mi}}}]
  good:
    - {maxReplicas: 1, cpu: 1}
    - {minReplicas: 3, maxReplicas: 3, memory: 80}
    - {maxReplicas: 2147483647, cpu: 150, memory: "80"}
    - {maxReplicas: 2, cpu: 50, metrics: [], behavior: {}}
  borderline:
    - {maxReplicas: 2}
    - {maxReplicas: 2, cpu: 70%}
    - {minReplicas: 0, maxReplicas: 2, metrics: [{type: External, external: {metric: {name: q}, target: {type: Value, value: 1}}}]}
  bad:
    - {cpu: 50}
    - {maxReplicas: 0, cpu: 50}
    - {minReplicas: 0, maxReplicas: 2, cpu: 50}
    - {minReplicas: -1, maxReplicas: 2, cpu: 50}
    - {minReplicas: 3, maxReplicas: 2, cpu: 50}
    - {maxReplicas: 2, cpu: 0}
    - {maxReplicas: 2, memory: -1}
    - {maxReplicas: 2, cpu: 0.7}
    - {maxReplicas: 2, memory: 1Gi}
    - {max: 2, cpu: 50}
- in: [{autoscaling: X}, {autoscaling: X, resources: {requests: {ephemeral-storage: 1Gi}}}]
  bad:
    - {maxReplicas: 2, cpu: 50}
    - {maxReplicas: 2, memory: 50}
    - {maxReplicas: 2, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]}
- in: [{autoscaling: {maxReplicas: 2, cpu: 50}, resources: *requests, replicas: X}]
  at: ""
  alone: true
  bad: [2]
- in: [{autoscaling: {maxReplicas: 5, metrics: [X]}, resources: *requests}]
  good:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
    - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1Gi}}}
    - {type: Pods, pods: {metric: {name: requests_total}, target: {type: AverageValue, averageValue: 0.5}}}
    - {type: Object, object: {describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: web}, metric: {name: hits}, target: {type: Value, value: 2k}}}
    - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, target: {type: AverageValue, averageValue: 1}}}
    - {type: External, external: {metric: {name: "pubsub.example.com|backlog", selector: {matchLabels: {queue: a}}}, target: {type: AverageValue, averageValue: 30}}}
  recent:
    - {type: ContainerResource, containerResource: {name: cpu, container: main, target: {type: AverageValue, averageValue: 100m}}}
  borderline:
    - {type: Object, object: {describedObject: {kind: Service, name: web}, metric: {name: a}, target: {type: Value, value: 1}}}
    - {type: Resource, resource: {name: cpu, target: {type: Value, averageValue: 1}}}
    - {type: Resource, resource: {name: a b, target: {type: AverageValue, averageValue: 1}}}
    - {type: Object, object: {describedObject: {apiVersion: apps, kind: Deployment, name: a}, metric: {name: a}, target: {type: Value, value: 1}}}
    - {type: Pods, pods: {metric: {name: a, selector: {matchExpressions: [{key: a, operator: Is}]}}, target: {type: AverageValue, averageValue: 1}}}
  bad:
    - {}
    - {type: Resource}
    - {resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
    - {type: resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
    - {type: Pods, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 1}}}
    - {type: Resource, resource: {name: cpu}}
    - {type: Resource, resource: {name: "", target: {type: AverageValue, averageValue: 1}}}
    - {type: Resource, resource: {name: cpu, target: {averageUtilization: 50}}}
    - {type: Resource, resource: {name: cpu, target: {type: Percent, averageUtilization: 50}}}
    - {type: Resource, resource: {name: cpu, target: {type: Utilization}}}
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 0}}}
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50, averageValue: 1}}}
    - {type: Resource, resource: {name: cpu, target: {type: Value, value: 1}}}
    - {type: ContainerResource, containerResource: {name: cpu, target: {type: AverageValue, averageValue: 1}}}
    - {type: ContainerResource, containerResource: {name: cpu, container: Main, target: {type: AverageValue, averageValue: 1}}}
    - {type: ContainerResource, containerResource: {name: cpu, container: absent, target: {type: AverageValue, averageValue: 1}}}
    - {type: ContainerResource, containerResource: {name: gpu, container: main, target: {type: AverageValue, averageValue: 1}}}
    - {type: Pods, pods: {metric: {name: a}, target: {type: Value, value: 1}}}
    - {type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 0}}}
    - {type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 1x}}}
    - {type: Pods, pods: {metric: {name: a/b}, target: {type: AverageValue, averageValue: 1}}}
    - {type: Pods, pods: {metric: {name: ""}, target: {type: AverageValue, averageValue: 1}}}
    - {type: External, external: {metric: {name: a%}, target: {type: Value, value: 1}}}
    - {type: External, external: {metric: {name: ..}, target: {type: Value, value: 1}}}
    - {type: External, external: {metric: {name: a}, target: {type: Value, value: -1}}}
    - {type: External, external: {metric: {name: a}, target: {type: Value, value: 1, averageValue: 1}}}
    - {type: External, external: {metric: {name: a}, target: {type: Utilization, averageUtilization: 1}}}
    - {type: Object, object: {metric: {name: a}, target: {type: Value, value: 1}}}
    - {type: Object, object: {describedObject: {kind: "", name: a}, metric: {name: a}, target: {type: Value, value: 1}}}
    - {type: Object, object: {describedObject: {kind: Service, name: a/b}, metric: {name: a}, target: {type: Value, value: 1}}}
    - {type: Object, object: {describedObject: {apiVersion: a/b/c, kind: Service, name: a}, metric: {name: a}, target: {type: Value, value: 1}}}
- in: [{autoscaling: {maxReplicas: 5, cpu: 50, behavior: {scaleUp: X}}, resources: *requests}, {autoscaling: {maxReplicas: 5, cpu: 50, behavior: {scaleDown: X}}, resources: *requests}]
  good:
    - {}
    - {stabilizationWindowSeconds: 0, selectPolicy: Disabled}
    - {stabilizationWindowSeconds: 3600, selectPolicy: Min, policies: [{type: Pods, value: 1, periodSeconds: 1800}, {type: Percent, value: 900, periodSeconds: 1}]}
  borderline: [{policies: []}, {tolerance: 0.05}]
  bad:
    - {stabilizationWindowSeconds: -1}
    - {stabilizationWindowSeconds: 3601}
    - {selectPolicy: max}
    - {policies: [{type: Pod, value: 1, periodSeconds: 1}]}
    - {policies: [{type: Pods, value: 0, periodSeconds: 1}]}
    - {policies: [{type: Pods, value: 1, periodSeconds: 0}]}
    - {policies: [{type: Pods, value: 1, periodSeconds: 1801}]}
    - {policies: [{type: Pods, value: 1}]}
    - {tolerance: -1}
