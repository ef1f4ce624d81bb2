# An example configuration for gctail, with every key. Only `sources` is needed; outside `sources` and `labels`, each
# value here is the default. Check your copy with `gctail check-config FILE`.

sources:
  # The path given to the JVM. gctail finds the rotated files itself, and waits if the log does not exist yet.
  - /var/log/app/gc.log

  - path: /var/log/kafka/kafkaServer-gc.log
    name: kafka                                   # the `jvm` label
    labels:
      team: streaming
    safepoint_path: /var/log/kafka/safepoint.log  # a second log of the same JVM
    heap_max: 6g                                  # -Xmx, for logs that do not state it
    from_start: false                             # overrides the setting below

  # One JVM for each match. {tenant} matches like * and becomes a label; {jvm} names the JVM.
  - path: /srv/{tenant}/{jvm}/logs/gc.log

# On every JVM's series.
labels:
  env: production

# Count what is already in a log at start-up. Off, so that history raises no alert.
from_start: false

metrics:
  # Upper bounds in seconds.
  pause_buckets: [0.00001, 0.00005, 0.0001, 0.0005, 0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60]
  stall_buckets: [0.00001, 0.00005, 0.0001, 0.0005, 0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60]
  max_window: 2m                # of the sliding maxima; keep it above the scrape interval
  pause_in_progress_limit: 10m  # after this long, an unfinished pause is taken for a killed JVM
  # Families that add many series.
  sub_phases: false
  workers: false
  ages: false

limits:
  max_sources: 1024
  max_series: 300000
  max_line_bytes: 64KiB

discovery:
  inotify: true
  poll_interval: 1s  # files are also polled, for filesystems on which inotify stays silent
  deleted_grace: 2m  # how long a discovered JVM's series outlive its log
  idle_timeout: 0    # drop a discovered JVM whose log is silent this long; 0 keeps it

web:
  listen_address: ":9942"
  telemetry_path: /metrics
  config_file: ""      # TLS and authentication, in the format of Prometheus's exporter toolkit
  request_timeout: 10s
  max_connections: 64
  last_scrape_wait: 0  # at shutdown, wait this long for one more scrape

state:
  dir: ""  # a folder for checkpoints, such as /var/lib/gctail; empty for none
  interval: 5s

log:
  level: info     # debug, info, warn or error
  format: logfmt  # logfmt or json
