# Ingress and HTTPRoute. generator.rs describes the format.
- in:
    - {port: 80, expose: {ingress: {host: X}}}
    - {port: 80, expose: {ingress: {hosts: [b.example.com, X], tlsSecretName: tls}}}
    - {port: 80, expose: {route: {gateway: g, host: X}}}
  good: [localhost, a.example.com, "*.example.com", 1.example.com, xn--bcher-kva.example, a^63.b^63.c^63.d^61]
  borderline: ["", "*.com", a^64.com, 1.2.3, 1.2.3.256, 01.2.3.4, "*.1.2.3.4", b.example.com]
  bad: [A.example.com, a_b.com, "a.com:80", "https://a.com", a.com/b, a.com., .a.com, a..com, -a.com, "*", "*a.com", a.*.com, "*.*.com", 192.0.2.1, "::1", bücher.example, a^63.b^63.c^63.d^62, "*.a^61.b^63.c^63.d^62"]
- in:
    - {port: 80, expose: {ingress: {path: X}}}
    - {port: 80, expose: {ingress: {paths: [/other, {path: X, pathType: Exact}]}}}
    - {port: 80, expose: {route: {gateway: g, path: X}}}
  good: [/, /api/v1/, /.well-known/a_b~c, /a..b, /a%20b, "/a:b@c,d;e=f", /a^1023]
  borderline: ["", /a b, /a?b, /a#b, /a%, /a%zz, /é, /a^1024, "/api(/|$)(.*)", "/[a", "/a(", /*, /other]
  bad: [api, "*", //, /a//b, /a/./b, /a/../b, /a/.., /a/., /a%2fb, /a%2Fb]
- in: [{port: 80, expose: {ingress: {paths: [{path: X, pathType: ImplementationSpecific}]}}}]
  good: ["/api(/|$)(.*)", /a//b, /*, '/v[0-9]+/a\.b']
  recent: ["/a(", "/(a|+)", "/(*)", '/v\d+', "/(?i)a"]
  borderline: [""]
  bad: [api]
- in: [{port: 80, expose: {ingress: {className: X}}}, {port: 80, expose: {ingress: {host: a.example.com, tlsSecretName: X}}}, {port: 80, expose: {route: {gateway: g, sectionName: X}}}]
  good: [nginx, a.b, 1a, a^253]
  bad: ["", Nginx, a_b, a/b, a^254]
- in: [{expose: {ingress: X, service: &ports {ports: [{name: api, port: 80, targetPort: 8000}, {name: admin, port: 81}, {name: dns, port: 53, protocol: UDP}]}}}]
  good:
    - {}
    - {port: admin}
    - {port: 80}
    - {annotations: {kubernetes.io/ingress.class: nginx}}
    - {hosts: [a.example.com, b.example.com], paths: [/, {path: /admin, port: admin}, {path: /, pathType: Exact, port: 81}]}
  borderline: [{tlsSecretName: tls}, {hosts: []}, {paths: []}, {paths: [{port: admin}]}, {path: {path: /a}}]
  bad:
    - {port: 8000}
    - {port: dns}
    - {port: http}
    - {paths: [{path: /, port: 53}]}
    - {paths: [{path: /, pathType: prefix}]}
    - {paths: [{path: /, pathType: PathPrefix}]}
    - {host: a.example.com, hosts: [b.example.com]}
    - {path: /, paths: [/a]}
    - {className: a, annotations: {kubernetes.io/ingress.class: b}}
    - {hosts: a.example.com}
    - {tls: true}
- in: [{port: 80, expose: {route: {gateway: X}}}]
  good: [public, a.b, infra/public, a^63/b^253]
  bad: ["", /a, a/, a/b/c, Infra/a, a.b/c, a^64/b, a^254, Public]
- in: [{expose: {route: X, service: *ports}}]
  good:
    - {gateway: g, port: admin}
    - {gateway: g, port: 80, hosts: [a.example.com, "*.example.com"], paths: [/a, /b]}
    - {gateway: g, hosts: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]}
    - {gateway: g, paths: [/a, /b, /c, /d, /e, /f, /g, /h, /i, /j, /k, /l, /m, /n, /o, /p]}
  borderline:
    - {gateway: g, paths: []}
    - {gateway: g, paths: [{path: /a, pathType: Exact}, {path: /b, pathType: Prefix, port: admin}]}
    - {gateway: g, paths: [{path: /a.*, pathType: ImplementationSpecific}]}
    - {gateway: g, paths: [/a, /b, /c, /d, /e, /f, /g, /h, /i, /j, /k, /l, /m, /n, /o, /p, /q]}
    - {gateway: g, paths: [/a, /b, /c, /d, /e, /f, /g, /h, /i, /j, /k, /l, /m, /n, /o, /p, /q, /r, /s, /t, /u, /v, /w, /x, /y, /z, /A, /B, /C, /D, /E, /F, /G, /H, /I, /J, /K, /L, /M, /N, /O, /P, /Q, /R, /S, /T, /U, /V, /W, /X, /Y, /Z, /0, /1, /2, /3, /4, /5, /6, /7, /8, /9, /aa, /ab, /ac]}
  bad:
    - {}
    - {gateway: g, port: 8000}
    - {gateway: g, port: dns}
    - {gateway: g, host: a, hosts: [b]}
    - {gateway: g, path: /, paths: [/a]}
    - {gateway: g, hosts: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q]}
- in: [{expose: X}]
  good:
    - {}
    - {ingress: {host: a.example.com}, route: {gateway: g, host: a.example.com}}
    - {service: {ports: [{port: 80, targetPort: 8000}]}, ingress: {}, route: {gateway: g}}
    - {service: {headless: true}, ingress: {}}
  bad:
    - {service: {enabled: false}, ingress: {}}
    - {service: {enabled: false}, route: {gateway: g}}
    - {service: {ports: [{name: a, port: 80}, {name: b, port: 81}]}, ingress: {}}
    - {service: {ports: [{port: 53, protocol: UDP}]}, route: {gateway: g}}
- in: [{enableIngress: X}, {enableIngress: X, expose: {ingress: {host: a.example.com}}}]
  good: [true, false]
  bad: [1, maybe]
