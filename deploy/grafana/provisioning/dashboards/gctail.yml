# Loads the dashboard into the folder that also holds gctail's alerts.
apiVersion: 1
providers:
  - name: gctail
    folder: gctail
    type: file
    options:
      path: /var/lib/grafana/dashboards/gctail
