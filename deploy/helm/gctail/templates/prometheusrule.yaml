{{- if .Values.prometheusRule.enabled }}
{{- $source := .Files.Get "files/alerts.yml" | fromYaml }}
{{- $parameters := set $source.parameters "job" (regexQuoteMeta .Values.podMonitor.job) }}
{{- range $name, $value := .Values.prometheusRule.parameters }}
  {{- if not (hasKey $parameters $name) }}
    {{- fail (printf "prometheusRule.parameters: unknown name %q; there are %s" $name (keys $parameters | sortAlpha | join ", ")) }}
  {{- end }}
  {{- if not (or (eq $name "job") (regexMatch `^[0-9]*\.?[0-9]+(e[-+]?[0-9]+)?$` (toString $value))) }}
    {{- fail (printf "prometheusRule.parameters: %s takes a number, not %q" $name (toString $value)) }}
  {{- end }}
  {{- $_ := set $parameters $name $value }}
{{- end }}

{{- $rules := list }}
{{- $unknown := .Values.prometheusRule.disabled }}
{{- range $rule := $source.rules }}
  {{- $unknown = without $unknown $rule.alert }}
  {{- range $name, $value := $parameters }}
    {{- $escaped := toString $value | quote | trimPrefix `"` | trimSuffix `"` }}
    {{- $_ := set $rule "expr" (replace (printf "${%s}" $name) $escaped $rule.expr) }}
  {{- end }}
  {{- if not (has $rule.alert $.Values.prometheusRule.disabled) }}
    {{- $rules = append $rules $rule }}
  {{- end }}
{{- end }}
{{- if $unknown }}
  {{- fail (printf "prometheusRule.disabled: unknown alert %s" (join ", " $unknown)) }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "gctail.metadata" . | nindent 2 }}
    {{- with .Values.prometheusRule.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    - name: gctail
      rules:
        {{- toYaml $rules | nindent 8 }}
{{- end }}
