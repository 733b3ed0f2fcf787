# Components. The generator also turns a third of the other tables' Workloads into one.
- in: [{image: "app:1.0.0", components: {X: {port: 80}}}]
  alone: true
  good: [a, "1", head-1, a^59]
  bad: ["", Head, a_b, a.b, a-, -a, a^60]
- in: [{image: "app:1.0.0", components: {X: {}}}]
  alone: true
  good: [a^59]
  borderline: [a.b, a^60, a^63]
  bad: [Head, a^64]
- in: [{components: X}]
  alone: true
  good:
    - {a: {image: "a:1"}, b: {image: "b:1", port: 80}}
    - {a: {image: "a:1", port: 80, enableIngress: true, metrics: {}}, b: {image: "b:1", port: 80, expose: {route: {gateway: g}}}}
    - {a: {image: "a:1", selector: {app: a}}, b: {image: "b:1", selector: {app: b}}}
  bad:
    - {a: {}}
    - {a: {image: "a:1"}, b: {replicas: 1}}
    - {a: {image: "a:1", serviceAccount: a}}
    - {a: {image: "a:1", components: {b: {}}}}
    - {a: {image: "a:1", selector: {app: web}}, b: {image: "b:1", selector: {app: web}}}
    - {a: {image: "a:1", expose: {service: {type: NodePort, ports: [{port: 80, nodePort: 30100}]}}}, b: {image: "b:1", expose: {service: {type: NodePort, ports: [{port: 80, nodePort: 30100}]}}}}
    - [a]
- in: [{image: "app:1.0.0", components: X}]
  alone: true
  borderline: [{}, null, {a: null}]
- in: [{image: "app:1.0.0", port: 80, replicas: 2, resources: {requests: {cpu: 1}}, env: {A: a}, components: {a: X, b: {}}}]
  alone: true
  good:
    - {autoscaling: {maxReplicas: 3, cpu: 50}}
    - {expose: {service: {ports: [{name: http, port: 81}]}}, probes: {liveness: /}}
    - {env: {A: {secretKeyRef: {name: s, key: k}}, B: $(A)}}
    - {env: [{name: B, value: b}]}
  bad:
    - {autoscaling: {maxReplicas: 3, cpu: 50}, replicas: 1}
    - {autoscaling: {maxReplicas: 3, memory: 50}}
    - {port: 81, probes: {liveness: {tcpSocket: {port: http}}}}
- in: [{image: "app:1.0.0", port: 80, components: {a: {}}, selector: X}]
  alone: true
  bad: [{app: web}]
- in: [{image: "app:1.0.0", port: 80, components: {a: {}}, enableIngress: X}]
  alone: true
  bad: [true]
- in: [{image: "app:1.0.0", components: {a: {}, b: {}}, expose: X}]
  alone: true
  good: [{service: {type: NodePort, port: 80}}]
  bad:
    - {ingress: {host: a.example.com}}
    - {route: {gateway: g}}
    - {extraServices: [{name: more}]}
    - {service: {type: NodePort, ports: [{port: 80, nodePort: 30100}]}}
- in: [{image: "app:1.0.0", components: {a: {}}, metadata: {labels: X}}]
  alone: true
  good: [{app.kubernetes.io/component: a}]
  bad: [{app.kubernetes.io/component: b}]
