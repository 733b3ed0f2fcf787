# Patches, and so each field of the objects that the Workload has no word for. generator.rs describes the format.
- in: [{port: 80, patches: {Service: {spec: X}}}]
  alone: true
  good:
    - {sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 86400}}}
    - {clusterIP: None, publishNotReadyAddresses: true, ports: null}
    - {type: ExternalName, externalName: db.example.com.}
    - {type: NodePort, externalTrafficPolicy: Local}
    - {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 31000, loadBalancerIP: 192.0.2.1}
    - {type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.0/24, " 2001:db8::/32"]}
    - {externalIPs: [192.0.2.1, "2001:db8::1"]}
    - {type: "", sessionAffinity: "", clusterIP: "", ports: [{port: 80, protocol: "", targetPort: 0}]}
    - {ports: [{port: 81, name: a^63, targetPort: admin}], selector: {tier: a}}
  recent:
    - {internalTrafficPolicy: Local}
    - {trafficDistribution: PreferClose}
    - {trafficDistribution: PreferSameNode}
    - {ipFamilyPolicy: PreferDualStack, ipFamilies: [IPv4]}
    - {type: LoadBalancer, loadBalancerClass: example.com/a, allocateLoadBalancerNodePorts: false}
    - {type: LoadBalancer, ports: [{port: 81, name: a, protocol: UDP}]}
    - {ports: [{port: 80, appProtocol: http}]}
  borderline:
    - {externalIPs: [192.0.2.1], externalTrafficPolicy: Local}
    - {externalName: Not A Name}
    - {clusterIP: 10.0.0.50, clusterIPs: [10.0.0.50]}
    - {clusterIP: None, clusterIPs: [None]}
    - {clusterIP: None, selector: null, ipFamilies: [IPv4, IPv6]}
    - {ipFamilies: [IPv4, IPv6]}
    - {allocateLoadBalancerNodePorts: true}
    - {type: NodePort, ports: [{port: 80, nodePort: 80}]}
  left:
    - {sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}}
    - {type: ExternalName, externalName: a, internalTrafficPolicy: Local}
  bad:
    - {type: Headless}
    - {type: ExternalName}
    - {type: ExternalName, externalName: A_b}
    - {type: ExternalName, externalName: a, clusterIP: None}
    - {type: ExternalName, externalName: a, ipFamilyPolicy: SingleStack}
    - {type: NodePort, clusterIP: None}
    - {type: NodePort, externalTrafficPolicy: local}
    - {externalTrafficPolicy: Local}
    - {type: LoadBalancer, healthCheckNodePort: 31000}
    - {type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.1]}
    - {type: LoadBalancer, loadBalancerClass: a b}
    - {loadBalancerSourceRanges: [192.0.2.0/24]}
    - {loadBalancerClass: a}
    - {internalTrafficPolicy: Node}
    - {trafficDistribution: Close}
    - {sessionAffinity: Cookie}
    - {sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 86401}}}
    - {clusterIP: none}
    - {clusterIPs: [10.0.0.50]}
    - {clusterIP: 10.0.0.50, clusterIPs: [10.0.0.50, 10.0.0.51], ipFamilyPolicy: PreferDualStack}
    - {clusterIP: 10.0.0.50, ipFamilies: [IPv6]}
    - {ipFamilies: [ipv4]}
    - {ipFamilies: [IPv4, IPv4], ipFamilyPolicy: PreferDualStack}
    - {ipFamilies: [IPv4, IPv6], ipFamilyPolicy: SingleStack}
    - {externalIPs: [127.0.0.1]}
    - {externalIPs: [0.0.0.0]}
    - {externalIPs: ["fe80::1"]}
    - {externalIPs: [example.com]}
    - {selector: {a: b c}}
    - {ports: null}
    - {ports: [{port: 81}]}
    - {ports: [{port: 81, name: api}]}
    - {ports: [{port: 81, name: A}]}
    - {ports: [{port: 65536, name: a}]}
    - {ports: [{port: 80, targetPort: a^16}]}
    - {ports: [{port: 80, nodePort: 30080}]}
    - {type: NodePort, ports: [{port: 80, nodePort: 30080}, {port: 81, name: a, nodePort: 30080}]}
    - {port: 80}
- in: [{port: 80, patches: {Service: {metadata: X}}}, {patches: {Deployment: {metadata: X}}}, {disruptionBudget: {maxUnavailable: 1}, patches: {PodDisruptionBudget: {metadata: X}}}]
  alone: true
  good: [{labels: {a: b}, annotations: {a: b c}, finalizers: [example.com/a]}, {ownerReferences: [{apiVersion: v1, kind: A, name: a, uid: a}]}]
  borderline: [{finalizers: [mine]}, {finalizers: [orphan, foregroundDeletion]}, {name: other}, {namespace: other}, {resourceVersion: "1"}]
  bad:
    - {labels: {a: b c}}
    - {ownerReferences: [{kind: A, name: a, uid: a}]}
    - {ownerReferences: [{apiVersion: v1, kind: A, name: a, uid: a, controller: true}, {apiVersion: v1, kind: A, name: b, uid: b, controller: true}]}
    - {label: {a: b}}

- in: [{patches: {Deployment: {spec: X}}}]
  alone: true
  good:
    - {paused: true, replicas: 0, revisionHistoryLimit: 0}
    - {strategy: {type: Recreate}}
    - {strategy: {rollingUpdate: {maxSurge: 200%, maxUnavailable: 0}}}
    - {template: {spec: {containers: [{name: main, imagePullPolicy: ""}]}}}
  borderline: [{selector: {matchLabels: {app.kubernetes.io/instance: null}}}]
  bad:
    - {replicas: -1}
    - {strategy: {type: OnDelete}}
    - {strategy: {type: Recreate, rollingUpdate: {}}}
    - {strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}}
    - {strategy: {rollingUpdate: {maxUnavailable: 101%}}}
    - {strategy: {rollingUpdate: {maxSurge: half}}}
    - {minReadySeconds: 600}
    - {progressDeadlineSeconds: 0}
    - {template: null}
    - {template: {metadata: {labels: {app.kubernetes.io/name: other}}}}
    - {template: {spec: {restartPolicy: Never}}}
    - {template: {spec: {containers: [{name: main, volumeMounts: [{name: absent, mountPath: /a}]}]}}}
- in: [{kind: StatefulSet, patches: {StatefulSet: {spec: {template: {spec: {containers: [{name: main, volumeMounts: [{name: a, mountPath: /a}]}]}}, volumeClaimTemplates: X}}}}]
  at: patches
  alone: true
  good:
    - [{metadata: {name: a}, spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
    - [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a, labels: {a: b}}, spec: *claim, status: {phase: Pending}}]
  borderline: [[{metadata: {name: a}, spec: *claim}, {metadata: {name: a}, spec: *claim}]]
  bad:
    - [{metadata: {name: b}, spec: *claim}]
    - [{metadata: {name: a}}]
    - [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce]}}]
    - [{metadata: {name: a}, spec: *claim}, {spec: *claim}]
    - [{metadata: {name: a}, spec: *claim}, {metadata: {name: a.b}, spec: *claim}]
- in: [{storage: {data: {mountPath: /data, size: 1Gi}}, patches: {PersistentVolumeClaim: {spec: X}}}]
  alone: true
  good:
    - {volumeMode: Filesystem, volumeName: disk, selector: {matchLabels: {a: b}}, resources: {limits: {storage: 0}}}
    - {dataSource: {kind: PersistentVolumeClaim, name: a}}
  recent:
    - {dataSourceRef: {apiGroup: example.com, kind: Backup, name: a}}
    - {volumeAttributesClassName: gold}
  bad:
    - {volumeMode: block}
    - {accessModes: null}
    - {resources: null}
    - {dataSourceRef: {kind: Backup, name: a}}
    - {dataSourceRef: {apiGroup: A_b, kind: Backup, name: a}}
    - {dataSource: {kind: PersistentVolumeClaim, name: a}, dataSourceRef: {kind: PersistentVolumeClaim, name: b}}
- in: [{files: {/a: b}, patches: {ConfigMap: X}}]
  alone: true
  good: [{data: {.b-c_D: ""}}, {binaryData: {b: AAEC}}]
  recent: [{immutable: true}]
  bad: [{data: {b/c: d}}, {data: {..b: c}}, {binaryData: {b: "not base64"}}, {data: {b: c}, binaryData: {b: AAEC}}, {data: {b: a^1048576}}, {spec: {}}]

- in: [{port: 80, expose: {ingress: {host: a.example.com}}, patches: {Ingress: {spec: X}}}]
  alone: true
  good: [{tls: [{hosts: ["*.example.com"]}, {secretName: a}]}, {ingressClassName: a.b}, {rules: [{host: b.example.com}]}]
  recent:
    - {rules: null, defaultBackend: {service: {name: a, port: {name: http}}}}
    - {defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: a}}}
    - {rules: [{http: {paths: [{pathType: ImplementationSpecific, backend: &backend {service: {name: a, port: {number: 80}}}}]}}]}
  borderline:
    - {backend: {serviceName: a, servicePort: 80}}
    - {backend: {serviceName: a}}
    - {rules: [{http: {paths: [{backend: {serviceName: a, servicePort: http}}]}}]}
    - {tls: [{hosts: [192.0.2.1]}]}
  bad:
    - {rules: []}
    - {rules: [{host: 192.0.2.1}]}
    - {rules: [{http: {paths: []}}]}
    - {rules: [{http: {paths: [{path: /, backend: *backend}]}}]}
    - {rules: [{http: {paths: [{pathType: Prefix, backend: *backend}]}}]}
    - {rules: [{http: {paths: [{path: /a//b, pathType: Exact, backend: *backend}]}}]}
    - {tls: [{hosts: [A]}]}
    - {tls: [{secretName: A}]}
    - {ingressClassName: A}
    - {defaultBackend: {}}
    - {defaultBackend: {service: {name: a}}}
    - {defaultBackend: {service: {name: a, port: {}}}}
    - {defaultBackend: {service: {name: 1a, port: {number: 80}}}}
    - {defaultBackend: {service: {name: a, port: {name: a^16}}}}
    - {defaultBackend: {service: {name: a, port: {name: a, number: 80}}}}
    - {defaultBackend: {resource: {kind: a/b, name: a}}}
- in: [{port: 80, expose: {ingress: {className: a, host: a.example.com}}, patches: {Ingress: {metadata: {annotations: {kubernetes.io/ingress.class: X}}}}}]
  at: ""
  alone: true
  recent: [a]
  bad: [b]
- in: [{port: 80, expose: {route: {gateway: g}}, patches: {HTTPRoute: {spec: X}}}]
  alone: true
  good: [{hostnames: [a.example.com]}, {rules: [{backendRefs: [{name: a, port: 80, weight: 10}]}]}]
  bad: [{hostnames: [A]}, {hostnames: a}, {parentRefs: [{}]}, {rules: [{backendRefs: [{port: 80}]}]}, {rules: {}}]
  left: [{rules: [{backendRefs: [{name: a, port: 80, weight: -1}]}]}, {colour: red}]
- in: [{port: 80, metrics: {}, patches: {ServiceMonitor: {spec: X}}}]
  alone: true
  good: [{sampleLimit: 100, endpoints: [{port: api, honorLabels: true}]}]
  bad: [{selector: null}, {endpoints: null}, {endpoints: {}}]
  left: [{sampleLimit: many}]

- in: [{autoscaling: {maxReplicas: 3, cpu: 50}, resources: {requests: {cpu: 1}}, patches: {HorizontalPodAutoscaler: {spec: X}}}]
  alone: true
  good: [{minReplicas: 3}, {metrics: null}, {scaleTargetRef: {apiVersion: example.com/v1, kind: Rollout}}]
  borderline: [{scaleTargetRef: {apiVersion: null}}, {scaleTargetRef: {apiVersion: v1}}]
  bad: [{minReplicas: 4}, {minReplicas: 0}, {maxReplicas: null}, {scaleTargetRef: {name: a/b}}, {scaleTargetRef: null}]
- in: [{disruptionBudget: {maxUnavailable: 1}, patches: {PodDisruptionBudget: {spec: X}}}]
  alone: true
  good: [{maxUnavailable: null, minAvailable: 50%}, {maxUnavailable: null}]
  recent: [{unhealthyPodEvictionPolicy: AlwaysAllow}]
  bad: [{minAvailable: 0}, {maxUnavailable: 101%}, {maxUnavailable: -1}, {unhealthyPodEvictionPolicy: Always}]
- in: [{networkPolicy: {allowFrom: []}, patches: {NetworkPolicy: {spec: X}}}]
  alone: true
  good: [{ingress: [{}], policyTypes: [Ingress, Egress]}]
  bad: [{policyTypes: [ingress]}, {policyTypes: [Ingress, Egress, Ingress]}, {egress: [{to: [{}]}]}]

- in: [{patches: {ServiceAccount: X}}]
  alone: true
  good: [{automountServiceAccountToken: true, secrets: [{name: a}], imagePullSecrets: [{name: a}, {name: ""}]}]
  bad: [{automountToken: true}]
- in: [{metadata: {namespace: shop}, serviceAccount: {rules: [&rule {apiGroups: [""], resources: [pods], verbs: [get]}], clusterRules: [*rule]}, patches: X}]
  alone: true
  good:
    - {Role: {rules: []}}
    - {ClusterRole: {aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}}}
    - {RoleBinding: {roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: Group, name: "system:a"}, {kind: ServiceAccount, name: a}]}}
    - {ClusterRoleBinding: {subjects: [{kind: User, name: a@example.com, apiGroup: rbac.authorization.k8s.io}]}}
  bad:
    - {Role: {rules: [{nonResourceURLs: [/a], verbs: [get]}]}}
    - {ClusterRole: {aggregationRule: {}}}
    - {RoleBinding: {roleRef: null}}
    - {RoleBinding: {roleRef: {apiGroup: example.com}}}
    - {RoleBinding: {subjects: [{kind: Account, name: a}]}}
    - {RoleBinding: {subjects: [{kind: User}]}}
    - {RoleBinding: {subjects: [{kind: User, name: a, apiGroup: example.com}]}}
    - {RoleBinding: {subjects: [{kind: ServiceAccount, name: A}]}}
    - {RoleBinding: {subjects: [{kind: ServiceAccount, name: a, apiGroup: rbac.authorization.k8s.io}]}}
    - {ClusterRoleBinding: {roleRef: {kind: Role}}}
    - {ClusterRoleBinding: {subjects: [{kind: ServiceAccount, name: a}]}}
    - {Secret: {}}
