apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
images:
  # Point this at the registry that you pushed the image to.
  - name: lifed
    newName: lifed
    newTag: 0.4.0
