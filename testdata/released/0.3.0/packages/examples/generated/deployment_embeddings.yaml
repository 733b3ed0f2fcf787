apiVersion: apps/v1
kind: Deployment
metadata:
  name: embeddings
  labels:
    app.kubernetes.io/name: embeddings
    app.kubernetes.io/instance: embeddings
    app.kubernetes.io/managed-by: krm-workload
  annotations:
    fn.kpt.dev/workload: embeddings
    fn.kpt.dev/generated-name: embeddings
    fn.kpt.dev/seal: |-
      main sgkzj9

      s22mk4mq2mk81chkv
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: embeddings
      app.kubernetes.io/instance: embeddings
  template:
    metadata:
      labels:
        app.kubernetes.io/name: embeddings
        app.kubernetes.io/instance: embeddings
        app.kubernetes.io/managed-by: krm-workload
    spec:
      serviceAccountName: embeddings
      containers:
      - name: main
        image: registry.example.com/model-server:3.2.0
        args:
        - --model-repository=/models
        ports:
        - name: api
          containerPort: 8000
        - name: grpc
          containerPort: 8001
        - name: metrics
          containerPort: 8002
        resources:
          requests:
            cpu: "4"
            memory: 16Gi
          limits:
            memory: 16Gi
            nvidia.com/gpu: "1"
        startupProbe:
          httpGet:
            path: /v2/health/ready
            port: api
          periodSeconds: 10
          failureThreshold: 60
        readinessProbe:
          httpGet:
            path: /v2/health/ready
            port: api
        volumeMounts:
        - name: models
          mountPath: /models
          readOnly: true
        - name: shm
          mountPath: /dev/shm
      volumes:
      - name: models
        persistentVolumeClaim:
          claimName: models
      - name: shm
        emptyDir:
          medium: Memory
          sizeLimit: 2Gi
      nodeSelector:
        nvidia.com/gpu.present: "true"
      tolerations:
      - key: nvidia.com/gpu
        operator: Exists
        effect: NoSchedule
