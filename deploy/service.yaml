apiVersion: v1
kind: Service
metadata:
  name: lifed
  labels:
    app.kubernetes.io/name: lifed
spec:
  selector:
    app.kubernetes.io/name: lifed
  ports:
    - name: http
      port: 80
      targetPort: http
