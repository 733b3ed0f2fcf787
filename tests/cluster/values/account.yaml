# The service account and its Role. generator.rs describes the format.
- in: [{serviceAccount: X}, {serviceAccount: {name: X}}, {serviceAccount: {name: X, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}}]
  good: [default, a.b, 1a, a^200]
  borderline: [a^253]
  bad: ["", Runner, a_b, "system:a", a/b, a..b, a^254]
- in: [{serviceAccount: X}]
  good: [{}, {automountToken: true}, {automountToken: false}, {rules: []}]
  borderline: [null]
  bad: [true, false, [a], {create: true}, {automountToken: maybe}]
- in: [{serviceAccount: {imagePullSecrets: X}}]
  good: [[], [{name: registry}, {name: a.b}]]
  borderline: [[registry], [{name: a}, {name: a}], [{name: Registry}], [{name: ""}], [{}]]
  bad: [[Registry], [{nam: a}]]
- in: [{serviceAccount: {rules: [X]}}]
  good:
    - {apiGroups: [""], resources: [pods, pods/log], verbs: [get, list, watch]}
    - {apiGroups: ["*"], resources: ["*"], verbs: ["*"]}
    - {apiGroups: [apps, batch], resources: ["*/scale"], verbs: [update]}
    - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [lock], verbs: [get]}
    - {apiGroups: [policy], resources: [podsecuritypolicies], verbs: [use]}
    - {apiGroups: [""], resources: [pods], verbs: [get], nonResourceURLs: []}
  borderline:
    - {apiGroups: [v1], resources: [Pods], verbs: [GET]}
    - {apiGroups: [""], resources: [""], verbs: [""]}
    - {apiGroups: [null], resources: [pods], verbs: [get]}
  bad:
    - {}
    - {apiGroups: [""], resources: [pods]}
    - {apiGroups: [""], resources: [pods], verbs: []}
    - {resources: [pods], verbs: [get]}
    - {apiGroups: [], resources: [pods], verbs: [get]}
    - {apiGroups: [""], verbs: [get]}
    - {apiGroups: [""], resources: [], verbs: [get]}
    - {nonResourceURLs: [/healthz], verbs: [get]}
    - {apiGroups: [""], resources: [pods], nonResourceURLs: [/healthz], verbs: [get]}
    - {apiGroups: [""], resources: [pods], verbs: get}
    - {apiGroup: [""], resources: [pods], verbs: [get]}
