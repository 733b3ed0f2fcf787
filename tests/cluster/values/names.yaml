# Names, labels and annotations. generator.rs describes the format.
- in: [{metadata: {name: X}}]
  alone: true
  good: [a, web-1, a--b, a^63]
  borderline: [1web, "123", a.b, a^64]
  bad: ["", Web, web_1, -web, web-, a b, wéb, a^254]
- in: [{metadata: {name: X}, port: 80, enableIngress: true, metrics: {}, disruptionBudget: {maxUnavailable: 1}, serviceAccount: {rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}}]
  alone: true
  good: [a, a^63]
  borderline: [1web]
  bad: [a.b, a^64]
- in: [{metadata: {name: X}, selector: {app: web}}]
  alone: true
  borderline: [a^64, a^243, a^253, a.b, a^46.b, a^47.b]
- in: [{metadata: {namespace: X}}]
  good: [shop, 1-shop, "123", a^63]
  borderline: [""]
  bad: [Shop, a.b, a_b, -a, a^64]

- in:
    - {metadata: {labels: {X: v}}}
    - {selector: {X: v}}
    - {expose: {service: {labels: {X: v}}}}
    - {port: 80, expose: {extraServices: [{name: more, labels: {X: v}}]}}
    - {port: 80, metrics: {labels: {X: v}}}
    - {podTemplate: {metadata: {labels: {X: v}}}}
    - {podTemplate: {spec: {nodeSelector: {X: v}}}}
  good: [A_b.c-d, "1", example.com/Tier, a^63, a^253/b^63]
  bad: ["", a b, -a, a., /a, a/, a/b/c, Example.com/a, a_b/c, a..b/c, é, a^64, a^254/b]
- in:
    - {metadata: {labels: {tier: X}}}
    - {selector: {app: X}}
    - {expose: {service: {labels: {tier: X}}}}
    - {port: 80, expose: {extraServices: [{name: more, labels: {tier: X}}]}}
    - {port: 80, metrics: {labels: {tier: X}}}
    - {podTemplate: {metadata: {labels: {tier: X}}}}
    - {podTemplate: {spec: {nodeSelector: {tier: X}}}}
  good: ["", V1.2_3-a, 1, true, a^63]
  borderline: [null]
  bad: [a b, 1.0.0+build, a/b, _a, a-, "a\n", a^64, [a], {a: b}]
- in: [{metadata: {labels: X}}]
  alone: true
  good: [{app.kubernetes.io/name: web}, {app.kubernetes.io/version: 1.0.0}, {app.kubernetes.io/component: api}]
  borderline: [{app.kubernetes.io/managed-by: helm}, {pod-template-hash: a}]
  bad: [{app.kubernetes.io/name: other}, {app.kubernetes.io/instance: other}]
- in: [{selector: {app: web}, metadata: {labels: X}}]
  good: [{app: web}]
  bad: [{app: other}]
- in: [{selector: X}]
  good: [{app: web, layer: front}, {app.kubernetes.io/name: legacy}]
  borderline: [{app.kubernetes.io/managed-by: helm}]
  bad: [{}, app=web, {matchLabels: {app: web}}]

- in:
    - {expose: {service: {annotations: {X: v}}}}
    - {port: 80, expose: {extraServices: [{name: more, annotations: {X: v}}]}}
    - {port: 80, expose: {ingress: {annotations: {X: v}}}}
    - {port: 80, expose: {route: {gateway: g, annotations: {X: v}}}}
    - {serviceAccount: {annotations: {X: v}}}
    - {podTemplate: {metadata: {annotations: {X: v}}}}
  good: [note, example.com/a_B, Example.COM/a, a^63]
  bad: ["", a b, a/b/c, /a, a-, a^64, a^254/b]
- in:
    - {expose: {service: {annotations: X}}}
    - {port: 80, expose: {extraServices: [{name: more, annotations: X}]}}
    - {port: 80, expose: {ingress: {annotations: X}}}
    - {port: 80, expose: {route: {gateway: g, annotations: X}}}
    - {serviceAccount: {annotations: X}}
    - {podTemplate: {metadata: {annotations: X}}}
  alone: true
  good: [{}, {a: "", b: 1, c: true, d: "two\nlines"}]
  # All of an object's annotations, ours included, may hold 256 KiB.
  borderline: [{a: a^260095}, {a: a^262143}]
  bad: [{a: a^262144}, {a: a^140000, b: é^70000}, {a: {b: c}}, [a]]

- in: [{containerName: X}]
  good: [server, 1st, a^63]
  bad: ["", Server, a.b, a_b, a-, a^64]
