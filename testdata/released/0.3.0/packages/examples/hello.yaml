apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: hello
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  image: nginx:1.27
  port: 80
  probes: {readiness: /}
  expose:
    ingress: {host: hello.example.com}
