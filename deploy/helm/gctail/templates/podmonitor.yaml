{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "gctail.metadata" . | nindent 2 }}
    {{- with .Values.podMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "gctail.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: gclog
      # Keeps each JVM's namespace, pod and container, and not the agent's own.
      honorLabels: true
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ quote .Values.podMonitor.job }}}
        # The agent's address changes with each rollout, and would start new series.
        - {action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_node_name]}
        {{- with .Values.podMonitor.endpoint.relabelings }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with omit .Values.podMonitor.endpoint "relabelings" }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
{{- end }}
