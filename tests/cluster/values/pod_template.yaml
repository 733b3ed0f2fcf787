# What users write in podTemplate. generator.rs describes the format.
- in: [{podTemplate: X}]
  good: [{}, {metadata: {labels: {app.kubernetes.io/name: web}}}]
  alone: true
  borderline: [null, {metadata: {name: a}}, {metadata: {namespace: other}}, {metadata: null}, {metadata: {finalizers: [a b]}}]
  bad:
    - {containers: []}
    - {spec: null}
    - {spec: {containers: null}}
    - {spec: {containers: [{name: main, $patch: delete}]}}
    - {spec: {containers: [{name: main, $patch: remove}]}}
    - {metadata: {label: {a: b}}}
    - {metadata: {labels: {app.kubernetes.io/name: other}}}
    - {metadata: {labels: {app.kubernetes.io/instance: null}}}
- in: [{podTemplate: {spec: X}}]
  good:
    - {restartPolicy: Always, dnsPolicy: ClusterFirstWithHostNet, hostNetwork: true}
    - {dnsPolicy: None, dnsConfig: {nameservers: [192.0.2.1], searches: [example.com.], options: [{name: ndots, value: 2}]}}
    - {hostname: a, subdomain: b, nodeName: a.b, schedulerName: mine, priorityClassName: high, runtimeClassName: nvidia, serviceAccountName: a.b}
    - {shareProcessNamespace: true, enableServiceLinks: false, automountServiceAccountToken: true}
    - {hostAliases: [{ip: "2001:db8::1", hostnames: [a.example.com]}], imagePullSecrets: [{name: a}], readinessGates: [{conditionType: example.com/a}]}
    - {tolerations: [{operator: Exists}, {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}, {key: a, value: b, effect: NoExecute, tolerationSeconds: 30}]}
    - {topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {a: b}}}]}
    - {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Gt, values: ["1"]}, {key: b, operator: Exists}]}]}}}}
    - {affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {topologyKey: a, labelSelector: {matchExpressions: [{key: a, operator: In, values: [b]}]}}}]}}}
    - {securityContext: {sysctls: [{name: net.ipv4.tcp_syncookies, value: 1}]}}
    - {containers: [{name: main, volumeMounts: [{name: a, mountPath: /a}, {name: a, mountPath: /b, subPathExpr: $(A)}]}], volumes: [{name: a, emptyDir: {}}]}
  recent:
    - {initContainers: [{name: proxy, image: "a:1", restartPolicy: Always, readinessProbe: {exec: {command: [a]}}}]}
    - {securityContext: {fsGroupChangePolicy: OnRootMismatch, seccompProfile: {type: Localhost, localhostProfile: a.json}}}
    - {os: {name: linux}, setHostnameAsFQDN: true, hostUsers: false}
    - {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}], containers: [{name: main, resources: {claims: [{name: gpu}]}}]}
  borderline: [{volumes: [{name: scratch}]}]
  left:
    - {containers: [{name: main, lifecycle: {stopSignal: SIGINT}}]}
    - {resources: {requests: {cpu: 1m}}, containers: [{name: main, resources: {requests: {cpu: 1}, limits: null}}]}
  bad:
    - {nodeSelecter: {a: b}}
    - {nodeSelector: [a]}
    - {hostNetwork: maybe}
    - {restartPolicy: Never}
    - {restartPolicy: OnFailure}
    - {activeDeadlineSeconds: 60}
    - {ephemeralContainers: [{name: debug, image: "a:1"}]}
    - {dnsPolicy: clusterFirst}
    - {dnsPolicy: None}
    - {dnsConfig: {searches: [a b]}}
    - {dnsConfig: {nameservers: [dns.example.com]}}
    - {dnsConfig: {nameservers: [192.0.2.1, 192.0.2.2, 192.0.2.3, 192.0.2.4]}}
    - {dnsConfig: {options: [{value: a}]}}
    - {preemptionPolicy: never}
    - {os: {name: Linux}}
    - {hostname: a.b}
    - {subdomain: A}
    - {nodeName: A}
    - {priorityClassName: High}
    - {runtimeClassName: a_b}
    - {serviceAccountName: A}
    - {hostPID: true, shareProcessNamespace: true}
    - {hostNetwork: true, containers: [{name: main, ports: [{containerPort: 7000, hostPort: 7001}]}]}
    - {hostAliases: [{ip: a, hostnames: [a]}]}
    - {hostAliases: [{ip: 192.0.2.1, hostnames: [A_b]}]}
    - {imagePullSecrets: [a]}
    - {readinessGates: [{conditionType: a b}]}
    - {tolerations: [{key: a, operator: exists}]}
    - {tolerations: [{key: a, effect: Noschedule}]}
    - {tolerations: [{key: a, operator: Exists, value: b}]}
    - {tolerations: [{value: b}]}
    - {tolerations: [{key: a b}]}
    - {tolerations: [{key: a, value: b c}]}
    - {tolerations: [{key: a, effect: NoSchedule, tolerationSeconds: 1}]}
    - {topologySpreadConstraints: [{topologyKey: a, whenUnsatisfiable: DoNotSchedule}]}
    - {topologySpreadConstraints: [{maxSkew: 0, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]}
    - {topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: Never}]}
    - {topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, minDomains: 2}]}
    - {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: []}}}}
    - {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Equals, values: [b]}]}]}}}}
    - {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In}]}]}}}}
    - {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 0, preference: {}}]}}}
    - {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {}}]}}}
    - {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {matchExpressions: [{key: a, operator: Exists, values: [b]}]}}]}}}
    - {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {matchLabels: {a: b c}}}]}}}
    - {affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 101, podAffinityTerm: {topologyKey: a}}]}}}
    - {securityContext: {readOnlyRootFilesystem: true}}
    - {securityContext: {fsGroupChangePolicy: Never}}
    - {securityContext: {seccompProfile: {type: runtime/default}}}
    - {securityContext: {seccompProfile: {type: Localhost}}}
    - {securityContext: {seccompProfile: {type: RuntimeDefault, localhostProfile: a}}}
    - {securityContext: {sysctls: [{name: A B, value: a}]}}
    - {resourceClaims: [{name: gpu}]}
    - {volumes: [{name: A, emptyDir: {}}]}
    - {volumes: [{emptyDir: {}}]}
    - {volumes: [{name: a, emptyDir: {}, secret: {secretName: a}}]}
    - {volumes: [{name: a, configMap: {name: a, defaultMode: 644}}]}
    - {containers: [{name: mian, tty: true}]}
    - {containers: [{image: "a:1"}]}
    - {containers: {name: main}}
    - {containers: [{name: Proxy, image: "a:1"}]}
    - {containers: [{name: main, image: null}]}
    - {initContainers: [{name: main, image: "a:1"}]}
    - {initContainers: [{name: a, image: "a:1", readinessProbe: {exec: {command: [a]}}}]}
    - {initContainers: [{name: a, image: "a:1", lifecycle: {preStop: {exec: {command: [a]}}}}]}
    - {initContainers: [{name: a, image: "a:1", restartPolicy: always}]}
    - {containers: [{name: a, image: "a:1", ports: [{containerPort: 1, hostPort: 80}]}, {name: b, image: "b:1", ports: [{containerPort: 2, hostPort: 80}]}]}
- in: [{podTemplate: {spec: {volumes: [{name: v, emptyDir: {}}, {name: disk, persistentVolumeClaim: {claimName: a}}], containers: [X]}}}]
  good:
    - {name: a, image: "a:1", imagePullPolicy: Never, workingDir: /a, terminationMessagePolicy: FallbackToLogsOnError, stdin: true}
    - {name: a, image: "a:1", ports: [{name: a, containerPort: 7000, hostPort: 7000}], livenessProbe: {httpGet: {port: a}}}
    - {name: a, image: "a:1", lifecycle: {postStart: {exec: {command: [a]}}, preStop: {httpGet: {port: 7000}}}}
    - {name: a, image: "a:1", securityContext: {privileged: true}, volumeMounts: [{name: v, mountPath: /v, mountPropagation: Bidirectional}]}
    - {name: a, image: "a:1", volumeDevices: [{name: disk, devicePath: /dev/a}]}
  recent:
    - {name: a, image: "a:1", lifecycle: {preStop: {sleep: {seconds: 0}}}}
    - {name: a, image: "a:1", ports: [{containerPort: 7000}], startupProbe: {grpc: {port: 7000}}}
    - {name: a, image: "a:1", resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}
  borderline:
    - {name: a, image: "a:1", livenessProbe: {tcpSocket: {port: "7000"}}}
    - {name: a, image: "a:1", lifecycle: {preStop: {sleep: {seconds: 3600}}}}
  bad:
    - {name: a, image: " a"}
    - {name: a, image: "a:1", imagePullPolicy: always}
    - {name: a, image: "a:1", terminationMessagePolicy: Logs}
    - {name: a, image: "a:1", command: serve}
    - {name: a, image: "a:1", env: {A: b}}
    - {name: a, image: "a:1", env: [{name: A=, value: b}]}
    - {name: a, image: "a:1", ports: [{name: a}]}
    - {name: a, image: "a:1", ports: [{containerPort: 0}]}
    - {name: a, image: "a:1", ports: [{containerPort: 1, hostPort: 65536}]}
    - {name: a, image: "a:1", ports: [{containerPort: 1, protocol: tcp}]}
    - {name: a, image: "a:1", ports: [{containerPort: 1, name: a^16}]}
    - {name: a, image: "a:1", ports: [{containerPort: 1, name: a}, {containerPort: 2, name: a}]}
    - {name: a, image: "a:1", livenessProbe: {periodSeconds: 5}}
    - {name: a, image: "a:1", livenessProbe: {httpGet: {path: /}}}
    - {name: a, image: "a:1", livenessProbe: {httpGet: {port: absent}}}
    - {name: a, image: "a:1", livenessProbe: {tcpSocket: {port: 65536}}}
    - {name: a, image: "a:1", livenessProbe: {grpc: {port: 0}}}
    - {name: a, image: "a:1", livenessProbe: {exec: {command: [a]}, successThreshold: 2}}
    - {name: a, image: "a:1", lifecycle: {preStop: {}}}
    - {name: a, image: "a:1", lifecycle: {preStop: {exec: {}}}}
    - {name: a, image: "a:1", lifecycle: {preStop: {sleep: {seconds: -1}}}}
    - {name: a, image: "a:1", lifecycle: {preStop: {exec: {command: [a]}, httpGet: {port: 1}}}}
    - {name: a, image: "a:1", securityContext: {fsGroup: 1}}
    - {name: a, image: "a:1", securityContext: {privileged: true, allowPrivilegeEscalation: false}}
    - {name: a, image: "a:1", securityContext: {capabilities: {add: [CAP_SYS_ADMIN]}, allowPrivilegeEscalation: false}}
    - {name: a, image: "a:1", securityContext: {procMount: unmasked}}
    - {name: a, image: "a:1", resizePolicy: [{resourceName: gpu, restartPolicy: NotRequired}]}
    - {name: a, image: "a:1", volumeMounts: [{name: absent, mountPath: /v}]}
    - {name: a, image: "a:1", volumeMounts: [{name: v}]}
    - {name: a, image: "a:1", volumeMounts: [{name: v, mountPath: /v}, {name: disk, mountPath: /v}]}
    - {name: a, image: "a:1", volumeMounts: [{name: v, mountPath: /v, subPath: ../a}]}
    - {name: a, image: "a:1", volumeMounts: [{name: v, mountPath: /v, subPathExpr: /a}]}
    - {name: a, image: "a:1", volumeMounts: [{name: v, mountPath: /v, subPath: a, subPathExpr: b}]}
    - {name: a, image: "a:1", volumeMounts: [{name: v, mountPath: /v, mountPropagation: Bidirectional}]}
    - {name: a, image: "a:1", volumeMounts: [{name: v, mountPath: /v, mountPropagation: Shared}]}
    - {name: a, image: "a:1", volumeMounts: [{name: v, mountPath: /v, recursiveReadOnly: Enabled}]}
    - {name: a, image: "a:1", volumeDevices: [{name: v, devicePath: /dev/a}]}
    - {name: a, image: "a:1", volumeDevices: [{name: absent, devicePath: /dev/a}]}
    - {name: a, image: "a:1", volumeDevices: [{name: disk, devicePath: /dev/a}], volumeMounts: [{name: disk, mountPath: /v}]}

# A template can break what a first-class field made.
- in: [{port: 80, probes: {readiness: /}, env: {A: a}, resources: {requests: {cpu: 2}}, volumes: [{name: v, mountPath: /v, emptyDir: {}}], podTemplate: {spec: X}}]
  good: [{containers: [{name: main, readinessProbe: {periodSeconds: 1}, resources: {limits: {cpu: 2}}}]}]
  at: ""
  alone: true
  bad:
    - {containers: [{name: main, readinessProbe: {tcpSocket: {port: 80}}}]}
    - {containers: [{name: main, env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}]}
    - {containers: [{name: main, resources: {limits: {cpu: 1}}}]}
    - {containers: [{name: main, ports: null}]}
    - {containers: [{name: main, ports: [{containerPort: 81, name: api}]}]}
    - {volumes: [{name: v, $patch: delete}]}
    - {volumes: [{name: v, secret: {secretName: a}}]}

- in: [{security: {profile: restricted}, podTemplate: {spec: X}}]
  recent:
    - {initContainers: [{name: a, image: "a:1"}], containers: [{name: b, image: "b:1", securityContext: {capabilities: {add: [NET_BIND_SERVICE]}}}]}
    - {securityContext: {runAsUser: 1, sysctls: [{name: net.ipv4.ip_unprivileged_port_start, value: 0}], seLinuxOptions: {type: container_t, level: "s0:c1"}}}
    - {securityContext: {seccompProfile: {type: Localhost, localhostProfile: a.json}}}
  borderline:
    - {securityContext: null}
    - {securityContext: {runAsNonRoot: null}}
    - {containers: [{name: main, securityContext: null}]}
    - {containers: [{name: main, securityContext: {capabilities: {drop: [NET_RAW]}}}]}
    - {os: {name: windows}}
  bad:
    - {hostNetwork: true}
    - {hostPID: true}
    - {hostIPC: true}
    - {securityContext: {runAsUser: 0}}
    - {securityContext: {runAsNonRoot: false}}
    - {securityContext: {seccompProfile: {type: Unconfined}}}
    - {securityContext: {appArmorProfile: {type: Unconfined}}}
    - {securityContext: {seLinuxOptions: {type: spc_t}}}
    - {securityContext: {seLinuxOptions: {user: root}}}
    - {securityContext: {sysctls: [{name: net.core.somaxconn, value: 1024}]}}
    - {securityContext: {windowsOptions: {hostProcess: true}}}
    - {volumes: [{name: a, hostPath: {path: /a}}]}
    - {containers: [{name: main, securityContext: {privileged: true}}]}
    - {containers: [{name: main, securityContext: {allowPrivilegeEscalation: true}}]}
    - {containers: [{name: main, securityContext: {capabilities: {add: [NET_ADMIN]}}}]}
    - {containers: [{name: main, ports: [{containerPort: 7000, hostPort: 7000}]}]}
    - {containers: [{name: main, securityContext: {procMount: Unmasked}}]}
    - {containers: [{name: main, lifecycle: {preStop: {httpGet: {host: example.com, port: 80}}}}]}
    - {initContainers: [{name: a, image: "a:1", securityContext: {runAsUser: 0}}]}
- in: [{security: {profile: restricted}, port: 80, probes: {liveness: X}}]
  bad: [{httpGet: {host: example.com}}, {tcpSocket: {host: example.com}}]
- in: [{podTemplate: {metadata: {annotations: X}}}, {security: {profile: restricted}, podTemplate: {metadata: {annotations: X}}}]
  alone: true
  borderline: [{container.apparmor.security.beta.kubernetes.io/main: unconfined}]
  left:
    - {container.apparmor.security.beta.kubernetes.io/absent: runtime/default}
    - {seccomp.security.alpha.kubernetes.io/pod: strict}
    - {controller.kubernetes.io/pod-deletion-cost: high}

# What charts emit for an unset value, and fields that depend on distant ones.
- in: [{podTemplate: {spec: X}}]
  alone: true
  good:
    - {dnsPolicy: "", restartPolicy: "", imagePullSecrets: [{name: ""}, {}], serviceAccount: other}
    - {containers: [{name: main, imagePullPolicy: "", terminationMessagePolicy: "", ports: [{containerPort: 80, name: "", protocol: ""}]}]}
    - {containers: [{name: main, env: [{name: A, value: $(B)}, {name: B, value: b}, {name: B}]}]}
    - {containers: [{name: main, livenessProbe: {httpGet: {port: 81, scheme: "", httpHeaders: [{name: A}]}}}]}
    - {containers: [{name: main, resources: {requests: {memory: 100m, cpu: 0.0002}, limits: {cpu: 0.0001}}}]}
    - {volumes: [{name: a}, {name: b, projected: {sources: [{}]}}, {name: c, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a"}}]}
    - {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}}
    - {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]}}}}
    - {hostNetwork: true, securityContext: {sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]}}
    - {initContainers: [{name: a, image: "a:1", ports: [&host {containerPort: 80, hostPort: 80}]}, {name: b, image: "a:1", ports: [*host]}]}
    - {securityContext: {windowsOptions: {runAsUserName: 'NT AUTHORITY\SYSTEM'}}}
  recent:
    - {hostNetwork: true, securityContext: {windowsOptions: {hostProcess: true}}}
    - {os: {name: windows}, securityContext: {runAsNonRoot: true, sysctls: []}}
    - {hostUsers: false, containers: [{name: main, securityContext: {procMount: Unmasked}}]}
    - {topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [pod-template-hash]}]}
    - {dnsConfig: {searches: [a, b, c, d, e, f, g]}}
    - {dnsConfig: {searches: [_a.b, .]}}
    - {schedulingGates: [{name: example.com/a}]}
    - {containers: [{name: main, lifecycle: {preStop: {sleep: {}}}}]}
  borderline:
    - {terminationGracePeriodSeconds: -1}
    - {securityContext: {sysctls: [{name: kernel.shm_rmid_forced}]}}
    - {topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {b: c}}, matchLabelKeys: [b]}]}
    - {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {matchLabels: {b: c}}, matchLabelKeys: [b]}]}}}
    - {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {matchExpressions: [{key: b, operator: Exists}]}, matchLabelKeys: [b]}]}}}
    - {topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app.kubernetes.io/name: web}}, matchLabelKeys: [app.kubernetes.io/name]}]}
    - {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {matchLabels: {app.kubernetes.io/name: web}}, matchLabelKeys: [app.kubernetes.io/name]}]}}}
    - {affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: a, labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: Exists}]}, matchLabelKeys: [app.kubernetes.io/name]}}]}}}
    - {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, matchLabelKeys: [b], mismatchLabelKeys: [b]}]}}}
    - {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [b c]}]}]}}}}
    - {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: [b c]}]}}]}}}
    - {initContainers: [{name: a, image: "a:1", resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}
    - {initContainers: [{name: a, image: "a:1", resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]}
    - {hostNetwork: true, initContainers: [{name: a, image: "a:1", ports: [{containerPort: 80, hostPort: 81}]}]}
    - {containers: [{name: main, resizePolicy: [{resourceName: cpu}]}]}
    - {containers: [{name: main, restartPolicy: Always}]}
    - {containers: [{name: main, securityContext: {seccompProfile: {type: Localhost, localhostProfile: ""}}}]}
    - {containers: [{name: main, securityContext: {seccompProfile: {type: RuntimeDefault, localhostProfile: ""}}}]}
    - {hostAliases: [{ip: 192.0.2.01, hostnames: [a]}]}
    - {hostnameOverride: a}
    - {hostUsers: false, volumes: [{name: a, persistentVolumeClaim: {claimName: a}}], containers: [{name: main, volumeDevices: [{name: a, devicePath: /dev/a}]}]}
  bad:
    - {hostUsers: false, hostNetwork: true}
    - {overhead: {cpu: -1}}
    - {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: a, operator: Exists}]}]}}}}
    - {topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [b]}]}
    - {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, mismatchLabelKeys: [b]}]}}}
    - {hostNetwork: true, securityContext: {sysctls: [{name: net.core.somaxconn, value: "1"}]}}
    - {hostIPC: true, securityContext: {sysctls: [{name: kernel/shmmax, value: "1"}]}}
    - {securityContext: {windowsOptions: {hostProcess: true}}}
    - {hostNetwork: true, containers: [{name: main, securityContext: {windowsOptions: {hostProcess: true}}}, {name: a, image: "a:1"}]}
    - {securityContext: {windowsOptions: {runAsUserName: ""}}}
    - {securityContext: {windowsOptions: {gmsaCredentialSpecName: A}}}
    - {os: {name: linux}, securityContext: {windowsOptions: {}}}
    - {os: {name: windows}, hostPID: true}
    - {securityContext: {appArmorProfile: {type: Localhost, localhostProfile: " a"}}}
    - {containers: [{name: main, securityContext: {procMount: Unmasked}}]}
    - {resourceClaims: [{name: a, resourceClaimName: A_b}]}
    - {resourceClaims: [{name: a, resourceClaimName: a}], containers: [{name: main, resources: {claims: [{name: a}, {name: a}]}}]}
    - {schedulingGates: [{name: a}], nodeName: a}
    - {schedulingGates: [{name: a}, {name: a}]}
    - {containers: [{name: main, resizePolicy: [&resize {resourceName: cpu, restartPolicy: NotRequired}, *resize]}]}
    - {initContainers: [{name: a, image: "a:1", ports: [*host, {containerPort: 81, hostPort: 80}]}]}
