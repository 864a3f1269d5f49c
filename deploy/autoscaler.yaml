apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: lifed
  labels:
    app.kubernetes.io/name: lifed
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: lifed
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 80
