apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: fn.kpt.dev/v1alpha1
  kind: Workload
  metadata:
    name: web
    annotations: {kustomize.config.k8s.io/id: a}
  spec:
    image: app:1.0.0
    serviceAccount: shared
    expose:
      service:
        ports:
        - {name: plain, port: 81, targetPort: 8000}
        - {name: api, port: 80, targetPort: 8000}
        - {name: grpc, port: 90, targetPort: 9000}
    probes: {startup: /, readiness: {grpc: {}}, liveness: {tcpSocket: {port: plain}}}
