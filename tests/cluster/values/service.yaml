# Ports and Services. generator.rs describes the format.
- in: [{port: X}, {expose: {service: {port: X}}}, {expose: {service: {ports: [{port: X}]}}}, {expose: {service: {ports: [{port: 80, targetPort: X}]}}}]
  good: [1, 65535, "8080"]
  borderline: [80.0]
  bad: [0, -1, 65536, 4294967376, 80.5, http, 80/TCP, true, [80]]
- in: [{expose: {service: {ports: [{name: X, port: 80}]}}, probes: {readiness: /}, metrics: {}}]
  good: [h, http-2, 2a, a--b, "80", 8-0, a^15, a^16]
  borderline: [""]
  bad: [HTTP, a_b, a.b, -a, a-, a^64]
- in: [{expose: {service: {ports: [{port: 80, protocol: X}]}}}]
  good: [TCP, UDP]
  recent: [SCTP]
  bad: [tcp, HTTP, "", 6]
- in: [{expose: {service: {ports: [{port: 80, appProtocol: X}]}}}]
  recent: [http, HTTP, kubernetes.io/h2c, a^63]
  bad: ["", a b, http/1.1/a, Example.com/a, a^64]
- in: [{expose: {service: {type: NodePort, ports: [{port: 80, nodePort: X}]}}}, {expose: {service: {type: LoadBalancer, ports: [{port: 80, nodePort: X}]}}}]
  good: [30000, 30080]
  borderline: [0, 32767, 80, 29999, 32768]
  bad: [-1, 65536, http]
- in: [{expose: {service: X}}]
  good:
    - {}
    - {enabled: false, port: 80}
    - {type: ClusterIP, headless: true, port: 80}
    - {type: NodePort, headless: false}
    - {type: LoadBalancer, ports: [{name: api, port: 80}, {name: tls, port: 443}]}
    - {ports: [{name: api, port: 53}, {name: dns, port: 53, protocol: UDP}]}
    - {ports: [{name: a, port: 80, targetPort: 8000}, {name: api, port: 81, targetPort: 8000}]}
    - {ports: [{name: a, port: 80, targetPort: 81}, {name: b, port: 81, targetPort: 80}]}
    - {type: NodePort, ports: [{name: a, port: 53, nodePort: 30053}, {name: b, port: 53, protocol: UDP, nodePort: 30053}]}
  recent:
    - {type: LoadBalancer, ports: [{name: api, port: 53}, {name: dns, port: 53, protocol: UDP}]}
  borderline:
    - {ports: []}
    - {ports: [80]}
    - {enabled: false, type: NodePort, headless: true}
    - {type: NodePort, ports: [{name: a, port: 53, nodePort: 30053}, {name: b, port: 54, protocol: UDP, nodePort: 30053}]}
    - {type: LoadBalancer, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 192.0.2.0/24}}
    - {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 192.0.2.0/24}}
    - {type: LoadBalancer, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: office}}
    - {annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Disabled}}
  bad:
    - {type: ExternalName}
    - {type: Headless}
    - {type: nodeport}
    - {type: NodePort, headless: true}
    - {type: LoadBalancer, headless: true}
    - {port: 80, ports: [{port: 80}]}
    - {ports: [{name: api}]}
    - {ports: [{port: 80, nodePort: 30080}]}
    - {ports: [{port: 80}, {port: 81}]}
    - {ports: [{name: api, port: 80}, {port: 81}]}
    - {ports: [{name: a, port: 80}, {name: a, port: 81}]}
    - {ports: [{name: a, port: 80}, {name: b, port: 80, protocol: TCP, targetPort: 81}]}
    - {type: NodePort, ports: [{name: a, port: 80, nodePort: 30080}, {name: b, port: 81, nodePort: 30080}]}
    - {ports: [{port: 80, containerPort: 80}]}
    - {clusterIP: None}
- in: [{port: 80, expose: {service: X}}]
  at: ""
  alone: true
  good: [{type: NodePort}]
  bad: [{port: 81}, {ports: [{port: 80}]}]

- in: [{port: 80, expose: {extraServices: [{name: X}]}}]
  good: [a, web-external, a^63]
  bad: ["", 1a, More, a.b, a-, a^64]
- in: [{expose: {service: {type: NodePort, ports: [{name: api, port: 80, nodePort: 30080}, {name: dns, port: 53, protocol: UDP}]}, extraServices: X}}]
  good:
    - []
    - [{name: peers, headless: true}, {name: nodes, type: NodePort}]
    - [{name: public, type: LoadBalancer, ports: [api]}]
    - [{name: inner, type: ClusterIP, ports: [dns, api]}]
  recent: [[{name: public, type: LoadBalancer}]]
  borderline: [[{name: more, ports: []}], [{name: more, ports: [api, api]}], [{name: more, ports: [80]}]]
  bad:
    - [{}]
    - [{name: more, ports: [http]}]
    - [{name: more, type: LoadBalancer, headless: true}]
    - [{name: more, type: ExternalName}]
    - [{name: more}, {name: more}]
    - {name: more}
- in: [{port: 80, expose: {extraServices: [X]}}]
  alone: true
  bad: [{name: web}]
- in: [{expose: {service: {enabled: false, ports: [{port: 80}]}, extraServices: [X]}}]
  borderline: [{name: more}, {name: more, ports: [""]}]

- in: [{port: 80, metrics: {interval: X}}, {port: 80, metrics: {interval: 2y, scrapeTimeout: X}}]
  good: [30s, 1m30s, 500ms, 1y2w3d4h5m6s7ms]
  borderline: [0, 0s, "", 9^30s]
  bad: [30, 1.5m, 30S, 30 s, 1s1m, 1s1s, -1s, 10us, s]
- in: [{port: 80, metrics: X}]
  good: [{}, {port: api}, {port: 80}, {path: /stats/prometheus}, {interval: 1m, scrapeTimeout: 60s}]
  borderline: [true, null, {path: stats}, {path: ""}, {labels: {app.kubernetes.io/name: other}}]
  bad: [{port: metrics}, {port: 81}, {interval: 10s, scrapeTimeout: 11s}, {timeout: 1s}]
- in: [{metrics: X}, {metrics: X, expose: {service: {ports: [{name: a, port: 80}, {name: b, port: 81}]}}}, {metrics: X, expose: {service: {ports: [{port: 53, protocol: UDP}]}}}, {metrics: X, expose: {service: {enabled: false}}}]
  alone: true
  bad: [{}]
- in: [{metrics: X, expose: {service: {ports: [{port: 80, targetPort: 8000}]}, extraServices: [{name: more}]}}]
  good: [{}]
