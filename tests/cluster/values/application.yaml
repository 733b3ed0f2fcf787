# Files, storage, rights, policies and names. generator.rs describes the format.
- in: [{files: {X: text}}]
  good: [/etc/app.conf, /a b/é.txt, /etc/..a, /a^250]
  borderline: [app.conf, /, /etc/, "/a:b", /a/../b]
  bad: [""]
- in: [{files: X}]
  alone: true
  good: [{/a/x: "", /b/x: "two\nlines"}, {/a: a^1048576}]
  bad: [{/a: a^1048577}, {/a: a^600000, /b: é^300000}, {/a: [b]}]

- in: [{storage: {data: X}}, {kind: StatefulSet, storage: {data: X}}]
  alone: true
  good:
    - {mountPath: /data, size: 1Gi}
    - {mountPath: /data, size: 1000, storageClass: fast.ssd, accessModes: [ReadWriteMany, ReadOnlyMany], subPath: a/b, readOnly: true}
    - {mountPath: /data, size: 1G, storageClass: ""}
  recent: [{mountPath: /data, size: 1Gi, accessModes: [ReadWriteOncePod]}]
  borderline: [{size: 1Gi}, {mountPath: /data, size: 500m}]
  bad:
    - {mountPath: /data}
    - {mountPath: "", size: 1Gi}
    - {mountPath: /data, size: 0}
    - {mountPath: /data, size: 1GB}
    - {mountPath: /data, size: 1Gi, storageClass: Fast}
    - {mountPath: /data, size: 1Gi, accessModes: []}
    - {mountPath: /data, size: 1Gi, accessModes: [RWO]}
    - {mountPath: /data, size: 1Gi, accessModes: [ReadWriteOncePod, ReadWriteOnce]}
    - {mountPath: /data, size: 1Gi, subPath: ../a}
- in: [{storage: {X: {mountPath: /data, size: 1Gi}}}, {kind: StatefulSet, storage: {X: {mountPath: /data, size: 1Gi}}}]
  alone: true
  good: [a, 1-a, a^63]
  bad: [Data, a.b, a_b, a^64]

- in: [{metadata: {namespace: shop}, serviceAccount: {clusterRules: [X]}}]
  alone: true
  good:
    - {apiGroups: [""], resources: [nodes], verbs: [get]}
    - {nonResourceURLs: [/metrics, /healthz/*], verbs: [get]}
    - {nonResourceURLs: ["*"], apiGroups: [], verbs: ["*"]}
  bad:
    - {nonResourceURLs: [/metrics]}
    - {nonResourceURLs: [], verbs: [get]}
    - {nonResourceURLs: [/metrics], apiGroups: [""], resources: [nodes], verbs: [get]}
    - {nonResourceURLs: [/metrics], resourceNames: [a], verbs: [get]}
    - {resources: [nodes], verbs: [get]}
- in: [{metadata: {namespace: shop}, serviceAccount: {roles: [X]}}, {metadata: {namespace: shop}, serviceAccount: {clusterRoles: [X]}}]
  alone: true
  good: [view, "system:auth-delegator", A_b]
  bad: ["", a/b, "..", a%b]
- in: [{serviceAccount: X}]
  alone: true
  bad: [{clusterRoles: [view]}, {clusterRules: [{nonResourceURLs: [/metrics], verbs: [get]}]}]

- in: [{networkPolicy: {allowFrom: [X]}}, {networkPolicy: {allowTo: [X]}}]
  alone: true
  good:
    - {podSelector: {}}
    - {namespaceSelector: {matchLabels: {a: b}}, podSelector: {matchExpressions: [{key: a, operator: Exists}]}}
    - {ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}
    - {ipBlock: {cidr: "::/0", except: ["2001:db8::/32"]}}
  borderline: [{ipBlock: {cidr: 10.0.0.1/8}}, {ipBlock: {cidr: 010.0.0.0/8}}, absent]
  bad:
    - {}
    - {podSelector: {matchLabels: {a: b c}}}
    - {ipBlock: {}}
    - {ipBlock: {cidr: 10.0.0.1}}
    - {ipBlock: {cidr: 10.0.0.0/33}}
    - {ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/8]}}
    - {ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}}
    - {ipBlock: {cidr: 10.0.0.0/8, except: ["::/64"]}}
    - {ipBlock: {cidr: 10.0.0.0/8}, podSelector: {}}
- in: [{networkPolicy: {allowTo: [{podSelector: {}, ports: [X]}]}}]
  alone: true
  good: [{}, {port: 443}, {port: https, protocol: UDP}]
  recent: [{port: 80, endPort: 80}, {protocol: SCTP}]
  bad: [{port: 0}, {port: 65536}, {port: a^16}, {protocol: tcp}, {endPort: 80}, {port: http, endPort: 80}, {port: 81, endPort: 80}]
- in: [{networkPolicy: X}]
  alone: true
  good: [{allowFrom: []}, {allowTo: []}]
  borderline: [{}]

- in: [{labels: X}, {kind: StatefulSet, labels: X}, {schedule: "@daily", labels: X}]
  alone: true
  good: [{example.com/tier: A_b}]
  bad: [{a b: c}, {a: b c}, {app.kubernetes.io/name: other}]
- in: [{annotations: X}, {kind: Job, annotations: X}]
  alone: true
  good: [{example.com/note: two words}]
  bad: [{a b: c}]
- in: [{image: "app:1.0.0", components: {a: {name: X, port: 80}}}, {expose: {service: {name: X}}}]
  alone: true
  good: [front, a^63]
  bad: [Front, a.b, a^64]
- in: [{expose: {service: {ports: [{name: X, port: 80}]}, ingress: {host: a.example.com}}, probes: {readiness: /}, metrics: {}}]
  alone: true
  good: [http-inference-server, "5432", a--b, a^63]
- in: [{expose: {service: {ports: [X]}}, podTemplate: {spec: {containers: [{name: proxy, image: "a:1", ports: [{name: admin, containerPort: 9100}]}]}}}]
  alone: true
  good: [{port: 9100, container: proxy}, {port: 80, targetPort: admin}]
  bad: [{port: 80, container: absent}, {port: 80, targetPort: absent}]
