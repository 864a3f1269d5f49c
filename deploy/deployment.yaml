apiVersion: apps/v1
kind: Deployment
metadata:
  name: lifed
  labels:
    app.kubernetes.io/name: lifed
spec:
  # The autoscaler sets the number of replicas.
  selector:
    matchLabels:
      app.kubernetes.io/name: lifed
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: lifed
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The drain takes at most the drain delay, the time limit and 7 s.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: lifed
      containers:
        - name: lifed
          image: lifed
          ports:
            - name: http
              containerPort: 8080
          env:
            # Time for every proxy to learn that the pod is leaving.
            - name: LIFED_DRAIN_DELAY
              value: 5s
            - name: LIFED_TIME_LIMIT
              value: 30s
            - name: LIFED_LOG_FORMAT
              value: json
          # --workers and --max-memory follow these limits.
          resources:
            requests:
              cpu: "1"
              memory: 1Gi
            limits:
              cpu: "2"
              memory: 1Gi
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
