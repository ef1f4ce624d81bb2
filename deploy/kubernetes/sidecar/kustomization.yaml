# Adds the gctail sidecar to each Deployment, StatefulSet or DaemonSet that has the label gctail-sidecar=true. The JVM
# must be in the first container.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  # A strategic merge finds a container by name, so the first one goes by a known name while it is patched.
  - target: &workloads
      kind: Deployment|StatefulSet|DaemonSet
      labelSelector: gctail-sidecar=true
    patch: |-
      - {op: move, from: /spec/template/spec/containers/0/name, path: /spec/template/spec/containers/0/ownName}
      - {op: add, path: /spec/template/spec/containers/0/name, value: gctail-jvm}
  - target: *workloads
    path: patch.yaml
  - target: *workloads
    patch: |-
      - {op: move, from: /spec/template/spec/containers/0/ownName, path: /spec/template/spec/containers/0/name}
