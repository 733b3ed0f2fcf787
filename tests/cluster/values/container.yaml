# The main container and the pod's security. generator.rs describes the format.
- in: [{image: X}]
  good: [app, "localhost:5000/a/b_c__d:V1.0_a-b", "Registry.example.com/a:1", "a@sha256:0^64", "a:1@sha256:f^64", "a:t^128"]
  bad: ["", " app", "app ", "app:1\n", a b, App, "app:", "app:1+b", "https://example.com/a", "a@sha256:12", "a:t^129", [a]]
- in: [{command: X}, {args: X}]
  good: [[], [sh, -c, "echo $(date)\n"], [""], [1, true]]
  borderline: [[null], null]
  bad: [serve, [[a]], [{a: b}]]
- in: [{terminationGracePeriodSeconds: X}]
  good: [0, 1, "30", 2147483647]
  borderline: [4000000000]
  bad: [-1, 1.5, 30s, true]

- in: [{env: {X: v}}, {env: [{name: X, value: v}]}]
  good: [A_1, a.b-c, _, A^300]
  recent: [1A, a b, "a:b", "Logging/Level", ".", "..", "..a"]
  bad: ["", A=B, É, "A\n", "A\tB"]
- in: [{env: {A: X}}]
  good: ["", 1, 1.5, false, "a\nb", $(UNKNOWN), $$(B), $(A]
  borderline: [null, {value: a}, {valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
  bad: [[a]]
- in: [{env: X}]
  good: [{}, [], {A: a, B: $(A)}, {A: $$(B), B: b}, {A: $(B), B: b}, [{name: A}], [{name: B, value: b}, {name: A, value: $(B)}]]
  borderline: [[{name: A, value: a}, {name: A, value: b}], [{name: A, value: "", valueFrom: {fieldRef: {fieldPath: metadata.name}}}]]
  bad: [{A: $(B), B: $(A)}, [A=b], [{value: a}], [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}], [{name: A, val: a}]]
- in:
    - {env: {A: X}}
    - {env: [{name: A, valueFrom: X}]}
    - {podTemplate: {spec: {containers: [{name: main, env: [{name: FROM, valueFrom: X}]}]}}}
  good:
    - {secretKeyRef: {name: a.b, key: tls.key, optional: true}}
    - {configMapKeyRef: {name: a^253, key: .A_b-^249}}
    - {fieldRef: {fieldPath: metadata.name, apiVersion: v1}}
    - {fieldRef: {fieldPath: metadata.uid}}
    - {fieldRef: {fieldPath: "metadata.labels['example.com/a']"}}
    - {fieldRef: {fieldPath: "metadata.annotations['Example.com/a']"}}
    - {fieldRef: {fieldPath: spec.nodeName}}
    - {fieldRef: {fieldPath: spec.serviceAccountName}}
    - {fieldRef: {fieldPath: status.podIPs}}
    - {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}
    - {resourceFieldRef: {resource: requests.memory, divisor: 1Mi}}
    - {resourceFieldRef: {resource: limits.ephemeral-storage}}
  recent:
    - {fieldRef: {fieldPath: status.hostIPs}}
    - {resourceFieldRef: {resource: limits.hugepages-2Mi, divisor: 1Ki}}
  borderline:
    - {fieldRef: {fieldPath: spec.host}}
    - {fieldRef: {fieldPath: metadata.name}, secretKeyRef: null}
    - {resourceFieldRef: {resource: limits.cpu, containerName: absent}}
    - {resourceFieldRef: {resource: limits.cpu, divisor: 1000m}}
    - {resourceFieldRef: {resource: limits.memory, divisor: 1024}}
    - {resourceFieldRef: {resource: limits.memory, divisor: 0}}
    - {fileKeyRef: {volumeName: absent, path: a, key: A}}
  bad:
    - {}
    - {secretKeyRef: {name: a}}
    - {secretKeyRef: {key: a}}
    - {secretKeyRef: {name: A, key: a}}
    - {secretKeyRef: {name: a, key: a/b}}
    - {secretKeyRef: {name: a, key: ""}}
    - {configMapKeyRef: {name: a, key: ..a}}
    - {configMapKeyRef: {name: a, key: .}}
    - {configMapKeyRef: {name: a, key: a^254}}
    - {configMapKeyRef: {name: a, key: a}, secretKeyRef: {name: a, key: a}}
    - {secretRef: {name: a}}
    - {fieldRef: {}}
    - {fieldRef: {fieldPath: metadata.labels}}
    - {fieldRef: {fieldPath: status.podIp}}
    - {fieldRef: {fieldPath: status.phase}}
    - {fieldRef: {fieldPath: "metadata.labels['a b']"}}
    - {fieldRef: {fieldPath: "metadata.labels[a]"}}
    - {fieldRef: {fieldPath: metadata.name, apiVersion: v2}}
    - {resourceFieldRef: {resource: cpu}}
    - {resourceFieldRef: {resource: limits.nvidia.com/gpu}}
    - {resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}
    - {resourceFieldRef: {resource: limits.memory, divisor: 2Mi}}
    - {resourceFieldRef: {resource: limits.memory, divisor: 1m}}
- in: [{envFrom: [X]}, {podTemplate: {spec: {containers: [{name: main, envFrom: [X]}]}}}]
  good: [{configMapRef: {name: a.b}}, {secretRef: {name: a, optional: true}, prefix: DB_}, {secretRef: {name: a}, prefix: ""}]
  recent: [{secretRef: {name: a}, prefix: "1:"}]
  bad: [{}, {prefix: A}, {secretRef: {}}, {secretRef: {name: A}}, {configMapRef: {name: ""}}, {secretRef: {name: a}, prefix: A=}, {secretRef: {name: a}, configMapRef: {name: a}}, {secretRef: a}]

- in: [{resources: {requests: {cpu: X}}}, {resources: {limits: {memory: X}}}, {volumes: [{name: v, mountPath: /v, emptyDir: {sizeLimit: X}}]}]
  good: [0, 2, 1000000000000, 128Mi, 1.5Gi, 1k, 1G, 1Ei, "1e3", 1E3, "+1", "1.", "007"]
  borderline: [0.5, 100m, .5, 1n, 1u, 1e-3, 1e+3, 1E, 9^30, 1e30, 8Ei, "-0", " 1", ., Mi, e3, 0.0001, "1_000", "0x10"]
  bad: ["", -1, -1Mi, 128MB, 1K, 1mi, 1gi, 1 Gi, "1,5", 1.2.3, 1e, 1e1.5, 1e3Mi, 50%, true, [1]]
- in: [{resources: {limits: {X: 2}}}]
  good: [cpu, memory, ephemeral-storage, nvidia.com/gpu, example.com/A_b, a^244/b]
  borderline: [kubernetes.io/a, a.kubernetes.io/b]
  bad: ["", gpu, CPU, storage, pods, limits.cpu, requests.example.com/a, example.com/, Example.com/a, a/b/c, a^245/b, hugepages-2Mi]
- in: [{resources: X}, {podTemplate: {spec: {initContainers: [{name: first, image: "a:1", resources: X}]}}}]
  good:
    - {}
    - {requests: {cpu: 0.5}, limits: {cpu: 500m}}
    - {requests: {cpu: 100m, memory: 1G}, limits: {cpu: 0.1, memory: 1Gi}}
    - {requests: {memory: 1024Mi}, limits: {memory: 1Gi}}
    - {requests: {nvidia.com/gpu: 1}, limits: {nvidia.com/gpu: 1000m}}
    - {limits: {nvidia.com/gpu: 0}}
    - {limits: {hugepages-2Mi: 4Mi, memory: 1Gi}}
    - {requests: {cpu: 1, hugepages-1Gi: 1Gi}, limits: {hugepages-1Gi: 1Gi}}
  borderline:
    - {requests: {cpu: 0.0002}, limits: {cpu: 0.0001}}
    - {requests: {kubernetes.io/a: 0.5}}
    - {limits: {cpu: null}}
    - {limits: {nvidia.com/gpu: "1e-400"}}
    - {limits: {hugepages-1m: 1, cpu: 1}}
    - {limits: {hugepages-1.5: 3, cpu: 1}}
    - {limits: {hugepages-+2Mi: 2Mi, cpu: 1}}
    - {limits: {hugepages-2Mi: 0, cpu: 1}}
    - {limits: {requests.kubernetes.io/a: 1}}
  left: [{requests: {memory: 9007199254740993}, limits: {memory: 9007199254740992}}]
  bad:
    - {requests: {cpu: 1001m}, limits: {cpu: 1}}
    - {requests: {memory: 1Gi}, limits: {memory: 1G}}
    - {requests: {memory: 1}, limits: {memory: 0}}
    - {requests: {nvidia.com/gpu: 1}}
    - {requests: {nvidia.com/gpu: 1}, limits: {nvidia.com/gpu: 2}}
    - {limits: {nvidia.com/gpu: 0.5}}
    - {limits: {hugepages-2Mi: 4Mi}}
    - {limits: {hugepages-2Mi: 3Mi, cpu: 1}}
    - {limits: {hugepages-big: 2Mi, cpu: 1}}
    - {limits: {hugepages-0: 2Mi, cpu: 1}}
    - {requests: {hugepages-2Mi: 2Mi, cpu: 1}}
    - {requests: {hugepages-2Mi: 2Mi}, limits: {hugepages-2Mi: 4Mi, cpu: 1}}
    - {claims: [{name: absent}]}
    - {cpu: 1}

- in: [{security: {runAsUser: X}}, {security: {runAsGroup: X}}, {security: {fsGroup: X}}, {podTemplate: {spec: {securityContext: {supplementalGroups: [X]}}}}, {podTemplate: {spec: {containers: [{name: main, securityContext: {runAsUser: X}}]}}}]
  good: [0, 1000, "65534", 2147483647]
  bad: [-1, 2147483648, nobody, 1.5]
- in: [{security: X}]
  good: [{}, {readOnlyRootFilesystem: false}]
  recent: [{profile: restricted}, {profile: restricted, runAsUser: 1, runAsGroup: 0, fsGroup: 0, readOnlyRootFilesystem: true}]
  bad: [{profile: restricted, runAsUser: 0}, {profile: Restricted}, {profile: baseline}, {readOnlyRootFilesystem: 1}, {privileged: true}, restricted]
