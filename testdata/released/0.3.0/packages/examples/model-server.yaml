# A model server on a GPU, behind a Gateway API route.
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: embeddings
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  image: registry.example.com/model-server:3.2.0
  args: [--model-repository=/models]
  resources:
    requests: {cpu: 4, memory: 16Gi}
    limits: {memory: 16Gi, nvidia.com/gpu: 1}
  expose:
    service:
      ports:
        - {name: api, port: 8000}
        - {name: grpc, port: 8001}
        - {name: metrics, port: 8002}
    route:
      gateway: gateways/internal
      host: embeddings.example.com
      path: /v2
  probes:
    # Loading the weights may take ten minutes.
    startup: {httpGet: {path: /v2/health/ready}, periodSeconds: 10, failureThreshold: 60}
    readiness: /v2/health/ready
  metrics: {}
  rollout:
    type: Recreate # a second pod would wait for a second GPU
  volumes:
    - {name: models, mountPath: /models, readOnly: true, persistentVolumeClaim: {claimName: models}}
    - {name: shm, mountPath: /dev/shm, emptyDir: {medium: Memory, sizeLimit: 2Gi}}
  # Whatever has no field of its own goes here, in Kubernetes' words.
  podTemplate:
    spec:
      nodeSelector:
        nvidia.com/gpu.present: "true"
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
