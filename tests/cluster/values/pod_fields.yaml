# Sidecars, scheduling and the other fields that layers merge. generator.rs describes the format.
- in: [{imageTag: X}]
  good: [1.4.2, latest, v1_A-b, a^128]
  bad: ["", .a, a/b, a^129, [a]]
- in: [{imagePullPolicy: X}, {initContainers: [{name: setup, image: "setup:1", imagePullPolicy: X}]}]
  good: [Always, IfNotPresent, Never]
  bad: [always, Sometimes]
- in: [{podAnnotations: X}]
  good: [{example.com/note: any text at all}, {a: ""}]
  bad: [{a b: c}, {a/b/c: d}, {a: [b]}]
- in: [{podLabels: X}, {nodeSelector: X}]
  good: [{example.com/zone: a}, {a: ""}, {a: a^63}]
  bad: [{a b: c}, {a: b c}, {a: a^64}, [a]]
- in: [{priorityClassName: X}]
  good: [high, a.b]
  bad: [High, a_b]
- in: [{tolerations: [X]}]
  good: [{operator: Exists}, {key: a, value: b, effect: NoSchedule}, {key: a, effect: NoExecute, tolerationSeconds: 5}]
  bad: [{value: b}, {key: a, operator: Exists, value: b}, {key: a, effect: Never}, {key: a, effect: NoSchedule, tolerationSeconds: 5}]
- in: [{affinity: X}]
  good:
    - {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}
    - {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {topologyKey: a}}]}}
  bad:
    - {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In}]}]}}}
    - {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 101, podAffinityTerm: {topologyKey: a}}]}}
    - {nodeAfinity: {}}
- in: [{lifecycle: X}]
  good: [{preStop: {exec: {command: [a]}}}]
  recent: [{preStop: {sleep: {seconds: 1}}}]
  bad: [{preStop: {}}, {preStop: {exec: {command: [a]}, httpGet: {port: 80}}}, {prestop: {}}]
- in: [{spread: X}]
  recent: [[zone], [zone, node], [{topologyKey: a, maxSkew: 2, whenUnsatisfiable: DoNotSchedule}]]
  bad: [[zone, zone], [{topologyKey: a, maxSkew: 0, whenUnsatisfiable: DoNotSchedule}], [{topologyKey: a, maxSkew: 1, whenUnsatisfiable: Never}]]
- in: [{sidecars: [X]}, {initContainers: [X]}]
  alone: true
  good:
    - {name: proxy, image: "proxy:1"}
    - {name: a^63, image: proxy, imageTag: v2, command: [a], args: [b], env: {A: b}, resources: {limits: {memory: 1Gi}}}
    - {name: proxy, image: "proxy:1", envFrom: [{secretRef: {name: a}}]}
  bad:
    - {name: Proxy, image: "proxy:1"}
    - {name: a^64, image: "proxy:1"}
    - {name: proxy}
    - {image: "proxy:1"}
    - {name: proxy, image: "proxy:1", resources: {requests: {cpu: 2}, limits: {cpu: 1}}}
    - {name: proxy, image: "proxy:1", containerPorts: [70000]}
    - {name: proxy, image: "proxy:1", mounts: {absent: /a}}
    - {name: proxy, image: "proxy:1", env: {A=B: c}}
- in: [{sidecars: [{name: proxy, image: "proxy:1", mounts: {v: X}}], volumes: [{name: v, emptyDir: {}}]}]
  alone: true
  good: [/a, {mountPath: /a, readOnly: true, subPath: b}]
  bad: [{mountPath: /a, subPath: ../b}, {readOnly: true}]
- in: [{kind: Job, sidecars: [X]}]
  alone: true
  recent: [{name: proxy, image: "proxy:1", probes: {readiness: {exec: {command: [a]}}}}]
- in: [{initContainers: [{name: setup, image: "setup:1", probes: X}]}]
  alone: true
  bad: [{readiness: {exec: {command: [a]}}}]
- in: [{port: 80, metrics: X}]
  alone: true
  good: [{jobLabel: app}, {namespaceSelector: {any: true}}, {namespaceSelector: {matchNames: [a]}}]
  bad: [{namespaceSelector: {matchNames: a}}]
