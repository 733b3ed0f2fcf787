# Valid Workloads, all called `web`. tests/workload.rs describes the format.

a worker has no Service, no probe and no token:
  spec: "command: [run], args: [--workers, 4], terminationGracePeriodSeconds: 5"
  makes: [Deployment/web, ServiceAccount/web]
  with:
    Deployment/web: {spec: {replicas: null}}
    ServiceAccount/web: {automountServiceAccountToken: false}
    pod: {serviceAccountName: web, terminationGracePeriodSeconds: 5}
    container: {name: main, command: [run], args: [--workers, "4"], ports: null, readinessProbe: null}
env keeps its order and spelling:
  spec: "env: {Z: 1.10, B: NO, C: 0755, A: $(Z), K: {secretKeyRef: {name: s, key: k}}}, envFrom: [{secretRef: {name: s}}]"
  with:
    container:
      env: [{name: Z, value: "1.10"}, {value: "NO"}, {value: "0755"}, {value: $(Z)}, {valueFrom: {secretKeyRef: {key: k}}}]
      envFrom: [{secretRef: {name: s}}]
env as a list:
  spec: "env: [{name: B, value: 1}, {name: A}]"
  with: {container: {env: [{name: B, value: "1"}, {name: A}]}}
an amount without a unit is suspect only where it can't work:
  spec: "resources: {requests: {memory: 512, cpu: 128}, limits: {memory: 1048576, cpu: 500}}"
  finds: [warning unlikely-quantity spec.resources.requests.memory, warning unlikely-quantity spec.resources.limits.cpu]
the unit of one resource on the other:
  spec: "resources: {requests: {cpu: 500Mi, memory: 0.5}}"
  finds: [warning unlikely-quantity spec.resources.requests.cpu, warning unlikely-quantity spec.resources.requests.memory]
a sidecar on the main container's port:
  spec: >-
    port: 80, podTemplate: {spec: {
    containers: [{name: proxy, image: 'p:1', ports: [{containerPort: 80, protocol: UDP}, {containerPort: 80}]}],
    initContainers: [{name: once, image: 'p:1', ports: [{containerPort: 80}]}]}}
  finds: ["warning shared-port spec.podTemplate.spec.containers[0].ports[1].containerPort"]
an account may be called false:
  spec: "serviceAccount: 'false', podTemplate: {spec: {serviceAccount: 'false'}}"
  with: {pod: {serviceAccountName: "false"}}
taking over a live Deployment:
  spec: "selector: {app: old}, containerName: server, replicas: 0, port: 80"
  with:
    Deployment/web: {spec: {replicas: 0, selector: {matchLabels: {app: old, app.kubernetes.io/name: null}}}}
    Service/web: {spec: {selector: {app: old}}}
    container: {name: server}

no port given means api 8000:
  spec: "expose: {}"
  finds: [info default-port spec.expose]
  with:
    Service/web: {spec: {ports: [{name: api, port: 8000}]}}
    container: {ports: [{name: api, containerPort: 8000}], readinessProbe: {tcpSocket: {port: api}}, livenessProbe: null}
a single named port serves everything:
  spec: "expose: {service: {ports: [{name: http, port: 80, appProtocol: http}]}}, probes: {liveness: /healthz, startup: {periodSeconds: 1}}, metrics: {}"
  with:
    container: {livenessProbe: {httpGet: {path: /healthz, port: http}}, startupProbe: {tcpSocket: {port: http}}, readinessProbe: null}
    Service/web: {spec: {ports: [{appProtocol: http}]}}
    ServiceMonitor/web: {spec: {endpoints: [{port: http, path: /metrics}]}}
an unnamed port stays unnamed:
  spec: "expose: {service: {ports: [{port: 80, targetPort: 8000}]}, ingress: {host: a.example.com}}, metrics: {}"
  with:
    container: {ports: [{name: null, containerPort: 8000}], readinessProbe: {tcpSocket: {port: 8000}}}
    Ingress/web: {spec: {rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {port: {number: 80}}}}]}}]}}
    ServiceMonitor/web: {spec: {endpoints: [{port: null, targetPort: 8000}]}}
ports that share a container port name it after the serving port:
  spec: "expose: {service: {ports: [{name: tls, port: 443, targetPort: 80}, {name: api, port: 80}, {name: dns, port: 80, protocol: UDP}]}}"
  with: {container: {ports: [{name: api, containerPort: 80}, {name: dns, protocol: UDP}]}}
an ambiguous serving port gets no default probe:
  spec: "expose: {service: {ports: [{name: a, port: 80}, {name: b, port: 81}]}}"
  finds: [warning no-default-probe spec.expose.service.ports]
  with: {container: {readinessProbe: null}}
a disabled Service keeps the container port:
  spec: "expose: {service: {enabled: false, port: 80}}, probes: {}"
  makes: [Deployment/web, ServiceAccount/web]
  with: {container: {ports: [{containerPort: 80}], readinessProbe: null}}
a gRPC probe prefers its own port, by number:
  spec: "expose: {service: {ports: [{name: api, port: 80}, {name: grpc, port: 90, targetPort: 9000}]}}, probes: {readiness: {grpc: {}}, liveness: {grpc: {port: api}}}"
  with: {container: {readinessProbe: {grpc: {port: 9000}}, livenessProbe: {grpc: {port: 80}}}}
extra Services are not scraped and take no node port:
  spec: >-
    metrics: {interval: 1m, scrapeTimeout: 10s, labels: {release: a}}, expose: {
    service: {type: NodePort, ports: [{name: api, port: 80, nodePort: 30080}, {name: metrics, port: 90}]},
    extraServices: [{name: peers, headless: true}, {name: public, type: LoadBalancer, ports: [api], labels: {a: b},
    annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "192.0.2.0/24, 2001:db8::/32"}}]}
  with:
    Service/web: {metadata: {labels: {fn.kpt.dev/metrics: web}}, spec: {type: NodePort, ports: [{nodePort: 30080}, {}]}}
    Service/peers: {metadata: {labels: {fn.kpt.dev/metrics: null}}, spec: {clusterIP: None, ports: [{nodePort: null}, {}]}}
    Service/public: {metadata: {labels: {a: b}}, spec: {type: LoadBalancer, ports: [{name: api}]}}
    ServiceMonitor/web:
      metadata: {labels: {release: a}}
      spec: {selector: {matchLabels: {fn.kpt.dev/metrics: web}}, endpoints: [{port: metrics, interval: 1m, scrapeTimeout: 10s}]}
metrics falls back to api:
  spec: "metrics: {}, expose: {service: {ports: [{name: admin, port: 81}, {name: api, port: 80}]}}"
  with: {ServiceMonitor/web: {spec: {endpoints: [{port: api}]}}}

an Ingress and a route stand side by side:
  spec: >-
    expose: {service: {ports: [{name: api, port: 80, targetPort: 8000}]},
    ingress: {className: nginx, hosts: [a.io, b.io], paths: [/a, {path: /b, pathType: Exact}], tlsSecretName: tls},
    route: {gateway: infra/public, sectionName: https, host: a.io}}
  with:
    Ingress/web:
      spec:
        ingressClassName: nginx
        tls: [{secretName: tls, hosts: [a.io, b.io]}]
        rules: [{host: a.io}, {host: b.io, http: {paths: [{path: /a, pathType: Prefix}, {path: /b, pathType: Exact}]}}]
    HTTPRoute/web:
      spec: {parentRefs: [{namespace: infra, name: public, sectionName: https}], hostnames: [a.io], rules: [{backendRefs: [{name: web, port: 80}]}]}
an Ingress can be switched off:
  spec: "port: 80, enableIngress: false, expose: {ingress: {host: a.io}}"
  makes: [Deployment/web, Service/web, ServiceAccount/web]
an Ingress without a host:
  spec: "port: 80, enableIngress: true"
  finds: [warning no-host spec.enableIngress]
  with: {Ingress/web: {spec: {rules: [{host: null}]}}}
a regular expression in a prefix:
  spec: "port: 80, expose: {ingress: {host: a.io, path: /a.*}}"
  finds: [warning regex-path spec.expose.ingress.path]

an existing account:
  spec: "serviceAccount: shared"
  makes: [Deployment/web]
  with: {pod: {serviceAccountName: shared}}
rules give a Role, its binding and a token:
  spec: "serviceAccount: {name: runner, imagePullSecrets: [a, {name: b}], rules: [{apiGroups: [''], resources: [pods], verbs: [get], nonResourceURLs: []}]}"
  makes: [Deployment/web, ServiceAccount/runner, Role/web, RoleBinding/web]
  with:
    ServiceAccount/runner: {automountServiceAccountToken: true, imagePullSecrets: [{name: a}, {name: b}]}
    RoleBinding/web: {subjects: [{kind: ServiceAccount, name: runner}]}

autoscaling owns replicas, and zero is kept:
  spec: "resources: {requests: {cpu: 0.5}}, autoscaling: {minReplicas: 2, maxReplicas: 5, cpu: 70}, rollout: {maxUnavailable: 0, minReadySeconds: 5}, disruptionBudget: {maxUnavailable: 1}"
  with:
    Deployment/web: {spec: {replicas: null, minReadySeconds: 5, strategy: {rollingUpdate: {maxUnavailable: 0}}}}
    HorizontalPodAutoscaler/web: {spec: {scaleTargetRef: {name: web}, maxReplicas: 5, metrics: [{resource: {name: cpu, target: {averageUtilization: 70}}}]}}
    PodDisruptionBudget/web: {spec: {maxUnavailable: 1}}
a budget that blocks every drain:
  spec: "replicas: 2, disruptionBudget: {minAvailable: 51%}"
  finds: [warning blocking-budget spec.disruptionBudget.minAvailable]
the APIs of 1.18:
  kube: "1.18"
  spec: &versioned "port: 80, expose: {ingress: {host: a.io}}, resources: {requests: {cpu: 1}}, autoscaling: {maxReplicas: 2, cpu: 50}, disruptionBudget: {maxUnavailable: 1}"
  with:
    Ingress/web: {apiVersion: networking.k8s.io/v1beta1, spec: {rules: [{http: {paths: [{backend: {serviceName: web}}]}}]}}
the APIs of 1.20:
  kube: "1.20"
  spec: *versioned
  with: {Ingress/web: {apiVersion: networking.k8s.io/v1}, PodDisruptionBudget/web: {apiVersion: policy/v1beta1}}
the APIs of 1.22:
  kube: "1.22"
  spec: *versioned
  with: {PodDisruptionBudget/web: {apiVersion: policy/v1}, HorizontalPodAutoscaler/web: {apiVersion: autoscaling/v2beta2}}
the APIs of 1.23:
  kube: "1.23"
  spec: *versioned
  with: {HorizontalPodAutoscaler/web: {apiVersion: autoscaling/v2}}

a volume is split into its source and its mount:
  spec: "volumes: [{name: keys, mountPath: /keys, readOnly: true, subPath: a, secret: {secretName: keys, defaultMode: 0400}}]"
  with:
    pod: {volumes: [{name: keys, mountPath: null, secret: {defaultMode: 256}}]}
    container: {volumeMounts: [{name: keys, mountPath: /keys, readOnly: true, subPath: a, secret: null}]}
the restricted profile covers added containers:
  spec: "security: {profile: restricted, runAsUser: 1, fsGroup: 2, readOnlyRootFilesystem: true}, podTemplate: {spec: {initContainers: [{name: a, image: 'a:1'}]}}"
  with:
    pod:
      securityContext: {runAsNonRoot: true, runAsUser: 1, fsGroup: 2, seccompProfile: {type: RuntimeDefault}}
      initContainers: [{securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
    container: {securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}}
the template merges by key, and may declare a probe's port:
  spec: "port: 80, probes: {liveness: {httpGet: {path: /, port: admin}}}, podTemplate: {spec: {containers: [{name: proxy, image: 'p:1'}, {name: main, ports: [{name: admin, containerPort: 81}]}]}}"
  with: {pod: {containers: [{name: main, image: "app:1.0.0", ports: [{name: api}, {name: admin}]}, {name: proxy}]}}
the template removes fields and entries:
  spec: "port: 80, env: {A: a, B: b}, podTemplate: {spec: {containers: [{name: main, readinessProbe: null, env: [{name: A, $patch: delete}]}]}}"
  with: {container: {readinessProbe: null, env: [{name: B}]}}
  finds: ["warning patch-override spec.podTemplate.spec.containers[0].env[0]"]

components share one account unless a template says otherwise:
  spec: >-
    env: {SLOTS: 2, MODE: a}, serviceAccount: flink, components: {head: {port: 8081},
    worker: {replicas: 3, env: {MODE: b}, podTemplate: {spec: {serviceAccountName: other}}}}
  makes: [Deployment/web-head, Service/web-head, Deployment/web-worker]
  finds: [warning patch-override spec.components.worker.podTemplate.spec.serviceAccountName]
  with:
    Deployment/web-head: {spec: {template: {spec: {serviceAccountName: flink}}}}
    Service/web-head: {spec: {selector: {app.kubernetes.io/component: head}}}
    Deployment/web-worker:
      spec: {replicas: 3, template: {spec: {serviceAccountName: other, containers: [{env: [{name: SLOTS, value: "2"}, {name: MODE, value: b}]}]}}}
a component's variable follows those that it refers to:
  spec: "env: {URL: a, LOG: b, FILE: $(LOG)}, components: {a: {env: {HOST: h, URL: $(HOST), LOG: c}}}"
  with:
    Deployment/web-a: {spec: {template: {spec: {containers: [{env: [{name: LOG, value: c}, {name: FILE}, {name: HOST}, {name: URL}]}]}}}}
a component replaces both defaults of a pair:
  spec: "port: 80, replicas: 2, resources: {requests: {cpu: 1}}, components: {a: {expose: {service: {port: 81}}, autoscaling: {maxReplicas: 3, cpu: 50}}}"
  with: {Deployment/web-a: {spec: {replicas: null}}, Service/web-a: {spec: {ports: [{port: 81}]}}}
null in a component drops a default:
  spec: >-
    port: 80, metrics: {}, replicas: 2, env: {A: a}, args: [a],
    components: {a: {autoscaling: null}, b: {port: null, metrics: null, replicas: null, env: null, args: null}}
  makes: [ServiceAccount/web, Deployment/web-a, Service/web-a, ServiceMonitor/web-a, Deployment/web-b]
  with:
    Deployment/web-a: {spec: {replicas: 2, template: {spec: {containers: [{env: [{name: A}], args: [a]}]}}}}
    Deployment/web-b: {spec: {replicas: null, template: {spec: {containers: [{env: null, args: null, ports: null}]}}}}
both templates apply in turn:
  spec: >-
    podTemplate: {metadata: {finalizers: [x.io/a, x.io/b]}, spec: {nodeSelector: {a: a, b: b}}},
    components: {a: {podTemplate: {metadata: {finalizers: [x.io/b, x.io/c]}, spec: {nodeSelector: {b: c}}}}}
  with: {Deployment/web-a: {spec: {template: {metadata: {finalizers: [x.io/a, x.io/b, x.io/c]}, spec: {nodeSelector: {a: a, b: c}}}}}}
