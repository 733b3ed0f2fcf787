# Patches on one pod, for merge.rs.
base:
  image: app:1.0.0
  command: [serve]
  args: [--a, --b]
  env: {A: "1", B: {secretKeyRef: {name: s, key: k}}}
  envFrom: [{configMapRef: {name: one}}, {secretRef: {name: two}}]
  resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 128Mi}}
  terminationGracePeriodSeconds: 20
  expose: {service: {ports: [{name: api, port: 80, targetPort: 8000}, {name: admin, port: 81}]}}
  probes:
    readiness: {httpGet: {path: /ready, httpHeaders: [{name: A, value: a}, {name: B, value: b}]}, periodSeconds: 5}
  security: {runAsUser: 1000, fsGroup: 2000, readOnlyRootFilesystem: true}
  volumes:
    - {name: cache, mountPath: /cache, emptyDir: {sizeLimit: 1Gi}}
    - {name: config, mountPath: /config, configMap: {name: c, items: [{key: a, path: a}, {key: b, path: b}]}}
  podTemplate:
    metadata:
      labels: {tier: web}
      annotations: {one: "1", two: "2"}
      finalizers: [example.com/a, example.com/b]
    spec:
      initContainers: [{name: prepare, image: "prepare:1.0.0", args: [a]}]
      containers:
        - name: proxy
          image: proxy:1.0.0
          ports: [{name: proxy, containerPort: 9000}, {name: stats, containerPort: 9001}]
          volumeDevices: [{name: block, devicePath: /dev/a}]
          securityContext: {capabilities: {add: [CHOWN, KILL]}}
          resources: {claims: [{name: gpu}]}
      volumes: [{name: block, persistentVolumeClaim: {claimName: block}}, {name: spare, emptyDir: {}}]
      nodeSelector: {disk: ssd, zone: a}
      tolerations: [{key: a, operator: Exists}, {key: b, operator: Exists}]
      imagePullSecrets: [{name: first}]
      hostAliases: [{ip: 192.0.2.1, hostnames: [a, b]}]
      readinessGates: [{conditionType: example.com/a}]
      resourceClaims: [{name: gpu, resourceClaimName: shared}]
      securityContext: {supplementalGroups: [1, 2], sysctls: [{name: kernel.shm_rmid_forced, value: "0"}]}
      dnsConfig: {searches: [a.example.com], options: [{name: ndots, value: "2"}]}
      topologySpreadConstraints:
        - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {tier: web}}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {matchLabels: {tier: web}}}]

patches:
  no change from an empty patch: {}
  no change from empty maps: {metadata: {labels: {}}, spec: {nodeSelector: {}, securityContext: {}}}
  no change from an empty merged list: {spec: {containers: [{name: main, env: []}], volumes: []}}
  no change from a key alone: {spec: {containers: [{name: main}]}}
  no change from removing what is absent: {spec: {hostname: null, containers: [{name: ghost, $patch: delete}]}}

  a scalar is replaced: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: main, image: "other:2.0.0"}]}}
  a scalar is added: {spec: {priorityClassName: high, enableServiceLinks: false}}
  maps merge: {metadata: {labels: {team: a}, annotations: {two: b, three: c}}, spec: {nodeSelector: {zone: b}}}
  nested maps merge: {spec: {containers: [{name: main, resources: {limits: {cpu: "2"}}, readinessProbe: {httpGet: {scheme: HTTPS}}}]}}
  false replaces true: {spec: {containers: [{name: main, securityContext: {readOnlyRootFilesystem: false}}]}}

  containers by name: {spec: {containers: [{name: extra, image: "extra:1.0.0"}, {name: proxy, args: [x]}, {name: main, tty: true}]}}
  initContainers by name: {spec: {initContainers: [{name: prepare, args: [b]}, {name: second, image: "second:1.0.0"}]}}
  env by name: {spec: {containers: [{name: main, env: [{name: C, value: "3"}, {name: A, value: x}, {name: B, valueFrom: {secretKeyRef: {key: other}}}]}]}}
  ports by containerPort: {spec: {containers: [{name: main, ports: [{containerPort: 8000, hostPort: 8000}, {containerPort: 82, name: debug}]}]}}
  volumeMounts by mountPath: {spec: {containers: [{name: main, volumeMounts: [{mountPath: /config, readOnly: true}, {name: cache, mountPath: /tmp}]}]}}
  volumeDevices by devicePath: {spec: {volumes: [{name: more, persistentVolumeClaim: {claimName: more}}], containers: [{name: proxy, volumeDevices: [{name: more, devicePath: /dev/b}]}]}}
  volumes by name: {spec: {volumes: [{name: cache, emptyDir: {medium: Memory}}, {name: keys, secret: {secretName: keys}}]}}
  imagePullSecrets by name: {spec: {imagePullSecrets: [{name: second}, {name: first}]}}
  hostAliases by ip: {spec: {hostAliases: [{ip: 192.0.2.1, hostnames: [c]}, {ip: 192.0.2.2, hostnames: [d]}]}}
  topologySpreadConstraints by topologyKey: {spec: {topologySpreadConstraints: [{topologyKey: zone, maxSkew: 2}, {topologyKey: host, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}]}}
  resourceClaims by name: {spec: {resourceClaims: [{name: nic, resourceClaimTemplateName: nic}]}}
  schedulingGates by name: {spec: {schedulingGates: [{name: example.com/quota}]}}
  finalizers as a set: {metadata: {finalizers: [example.com/b, example.com/c]}}

  command and args are atomic: {spec: {containers: [{name: main, command: [run], args: [--z, --a]}]}}
  an atomic list can be emptied: {spec: {tolerations: [], containers: [{name: main, args: []}]}}
  envFrom is atomic: {spec: {containers: [{name: main, envFrom: [{secretRef: {name: three}}]}]}}
  tolerations are atomic: {spec: {tolerations: [{key: b, operator: Equal, value: c}]}}
  httpHeaders are atomic: {spec: {containers: [{name: main, readinessProbe: {httpGet: {httpHeaders: [{name: B, value: c}]}}}]}}
  capabilities are atomic: {spec: {containers: [{name: proxy, securityContext: {capabilities: {add: [NET_ADMIN]}}}]}}
  items are atomic: {spec: {volumes: [{name: config, configMap: {items: [{key: c, path: c}]}}]}}
  sysctls and groups are atomic: {spec: {securityContext: {supplementalGroups: [3], sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}]}}}
  DNS options are atomic: {spec: {dnsConfig: {options: [{name: edns0}]}}}
  readinessGates are atomic: {spec: {readinessGates: [{conditionType: example.com/b}]}}
  affinity terms are atomic: {spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}}}
  a container's claims are atomic: {spec: {resourceClaims: [{name: nic, resourceClaimName: nic}], containers: [{name: proxy, resources: {claims: [{name: nic}]}}]}}

  null removes a scalar: {spec: {terminationGracePeriodSeconds: null, securityContext: {fsGroup: null}}}
  null removes a key: {metadata: {labels: {tier: null}, annotations: {one: null}}, spec: {nodeSelector: {disk: null}}}
  null removes a map: {spec: {affinity: null, containers: [{name: main, readinessProbe: null, resources: {limits: null}}]}}
  null removes a list: {spec: {initContainers: null, tolerations: null, containers: [{name: main, env: null}]}}
  null swaps a handler: {spec: {containers: [{name: main, readinessProbe: {httpGet: null, exec: {command: ["true"]}}}]}}
  null swaps a value for a source: {spec: {containers: [{name: main, env: [{name: A, value: null, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}]}}
  null swaps a volume's source: {spec: {volumes: [{name: cache, emptyDir: null, hostPath: {path: /cache}}]}}
  null within a new map: {spec: {containers: [{name: main, lifecycle: {postStart: null, preStop: {exec: {command: [stop]}}}}]}}

  delete a container: {spec: {containers: [{name: proxy, $patch: delete}]}}
  delete the last entry: {spec: {initContainers: [{name: prepare, $patch: delete}]}}
  delete a variable and add another: {spec: {containers: [{name: main, env: [{name: A, $patch: delete}, {name: C, value: c}]}]}}
  delete a port: {spec: {containers: [{name: proxy, ports: [{containerPort: 9001, $patch: delete}]}]}}
  delete a volume and its mount: {spec: {volumes: [{name: cache, $patch: delete}], containers: [{name: main, volumeMounts: [{mountPath: /cache, $patch: delete}]}]}}
  delete a map: {spec: {nodeSelector: {$patch: delete}, containers: [{name: main, resources: {$patch: delete}}]}}

  replace a map: {spec: {nodeSelector: {$patch: replace, arch: arm64}}}
  replace a struct: {spec: {containers: [{name: main, readinessProbe: {$patch: replace, tcpSocket: {port: admin}}}]}}
  replace a list: {spec: {containers: [{name: main, env: [{$patch: replace}, {name: C, value: c}]}]}}
  replace a list from its end: {spec: {imagePullSecrets: [{name: second}, {$patch: replace}]}}
  replace a list with nothing: {spec: {hostAliases: [{$patch: replace}]}}

  retain the keys of a volume: {spec: {volumes: [{name: cache, $retainKeys: [name, secret], secret: {secretName: s}}]}}
  retain a key that the patch lacks: {spec: {volumes: [{name: config, $retainKeys: [name, configMap]}], securityContext: {$retainKeys: [runAsUser]}}}
  retain the keys of a claim: {spec: {resourceClaims: [{name: gpu, $retainKeys: [name, resourceClaimTemplateName], resourceClaimTemplateName: own}]}}
