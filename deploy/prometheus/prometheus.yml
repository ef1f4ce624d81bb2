# A whole Prometheus configuration for an agent on the same host. Merge it into your own.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - gctail.rules.yml

scrape_configs:
  - job_name: gclog  # GcMonitoringBlind looks for this name
    static_configs:
      - targets: ["127.0.0.1:9942"]
