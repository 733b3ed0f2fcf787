apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata:
  name: {{ .Release.Name }}
spec:
  image: registry.example.com/shop
  imageTag: {{ .Values.tag | quote }}
  replicas: {{ .Values.replicas }}
  port: 8080
