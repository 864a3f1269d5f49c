apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: lifed
  labels:
    app.kubernetes.io/name: lifed
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: lifed
