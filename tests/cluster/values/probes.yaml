# Probes. generator.rs describes the format.
- in:
    - {probes: {readiness: X}, expose: &ports {service: {ports: [{name: api, port: 80, targetPort: 8000}, {name: admin, port: 81}, {name: dns, port: 53, protocol: UDP}]}}}
    - {probes: {liveness: X}, expose: *ports}
    - {probes: {startup: X}, expose: *ports}
  good:
    - /healthz
    - /healthz?full=1
    - {}
    - {httpGet: {}}
    - {httpGet: {path: /, port: admin, scheme: HTTPS, httpHeaders: [{name: X-A-1, value: ""}]}}
    - {tcpSocket: {port: 8000}}
    - {tcpSocket: {port: 80}}
    - {tcpSocket: {port: dns}}
    - {httpGet: {port: 53}}
    - {tcpSocket: {port: "81"}}
    - {exec: {command: [cat, /ready]}}
    - {initialDelaySeconds: 0, periodSeconds: 1, timeoutSeconds: 2147483647, failureThreshold: 30, successThreshold: 1}
  recent: [{grpc: {}}, {grpc: {port: admin, service: a.B}}, {grpc: {port: 8000}}]
  borderline: ["", healthz, null, true, {periodSeconds: 0}, {successThreshold: 0}, {httpGet: {path: healthz}}, {httpGet: null}, {httpGet: {scheme: ""}}]
  bad:
    - {tcpSocket: {port: 0}}
    - {httpGet: {port: http}}
    - {grpc: {port: dns}}
    - {httpGet: {scheme: https}}
    - {httpGet: {httpHeaders: [{name: A B, value: c}]}}
    - {httpGet: {httpHeaders: [{name: A_B, value: c}]}}
    - {httpGet: {httpHeaders: [{value: c}]}}
    - {httpGet: {httpHeaders: {A: b}}}
    - {httpGet: {}, tcpSocket: {}}
    - {exec: {command: [a]}, grpc: {}}
    - {exec: {}}
    - {exec: {command: []}}
    - {exec: {command: a}}
    - {initialDelaySeconds: -1}
    - {periodSeconds: -1}
    - {timeoutSeconds: -1}
    - {failureThreshold: -1}
    - {successThreshold: -1}
    - {periodSeconds: 10s}
    - {periodSeconds: 2147483648}
    - {terminationGracePeriodSeconds: 0}
    - {path: /}
    - [/]
- in: [{port: 80, probes: {readiness: X}}]
  good: [{successThreshold: 3}]
  bad: [{terminationGracePeriodSeconds: 5}]
- in: [{port: 80, probes: {liveness: X}}, {port: 80, probes: {startup: X}}]
  recent: [{terminationGracePeriodSeconds: 5}]
  bad: [{successThreshold: 2}, {terminationGracePeriodSeconds: -1}]
- in: [{probes: X}, {probes: X, expose: {service: {ports: [{name: a, port: 80}, {name: b, port: 81}]}}}, {probes: X, expose: {service: {ports: [{port: 53, protocol: UDP}]}}}]
  alone: true
  good: [{}, {liveness: {exec: {command: [a]}}}]
  bad: [{readiness: /}, {liveness: {}}, {startup: {grpc: {}}}, {ready: /}]
- in: [{probes: X, podTemplate: {spec: {containers: [{name: main, ports: [{name: admin, containerPort: 81}]}]}}}]
  good: [{liveness: {httpGet: {port: admin}}}, {liveness: {tcpSocket: {port: 81}}}]
  recent: [{liveness: {grpc: {port: admin}}}]
  bad: [{liveness: {httpGet: {port: other}}}]
