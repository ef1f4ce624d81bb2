# Generated from deploy/monitoring/alerts.yml by `./dev generate`.
parameters:
  job: gclog
  frozen_seconds: 5
  pause_warning_seconds: 1
  pause_low_latency_seconds: 0.05
  pause_critical_seconds: 5
  time_lost_warning_ratio: 0.1
  time_lost_critical_ratio: 0.25
  full_gc_recent_seconds: 600
  thrashing_full_gcs: 3
  thrashing_ratio: 0.9
  thrashing_split_heap_ratio: 0.75
  heap_full_ratio: 0.85
  heap_full_split_heap_ratio: 0.65
  leak_horizon_seconds: 86400
  leak_floor_ratio: 0.6
  stall_ratio: 0.01
  safepoint_reach_seconds: 0.5
  safepoint_non_gc_seconds: 1
  starved_ratio: 1.5
  avoidable_full_gcs: 3
  lag_bytes: 1000000
rules:
- alert: GcFrozen
  expr: gclog_pause_in_progress_seconds > ${frozen_seconds}
  labels:
    severity: critical
  annotations:
    summary: '{{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace }}/{{
      .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} has been in one GC pause for {{ humanizeDuration
      .Value }}'
    description: The JVM is stopped now, and its own metrics and health checks with it. Take it out of
      service if its peers have not done so. If its CPUs are busy, this is a Full GC of a large heap;
      if they are idle, look for swapping, CPU throttling or a blocked disk under the GC log. A JVM that
      was killed in a pause looks the same until it restarts or `metrics.pause_in_progress_limit` passes.
- alert: GcLongPause
  expr: |-
    max_over_time(gclog_pause_max_seconds[5m]) > ${pause_warning_seconds}
    or (
      max_over_time(gclog_pause_max_seconds[5m]) > ${pause_low_latency_seconds}
      and ignoring (collector, format, version, exported_version) gclog_jvm_info{collector=~"zgc|shenandoah"}
    )
  labels:
    severity: warning
  annotations:
    summary: '{{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace }}/{{
      .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} paused for {{ humanizeDuration .Value }}'
    description: Run `gctail report` on the log to see the worst pauses with their cause and longest phase.
      A Full GC points to a heap that is too small, long copying to many survivors or a large young generation,
      and wall time far above CPU time to the host.
- alert: GcLongPause
  expr: max_over_time(gclog_pause_max_seconds[5m]) > ${pause_critical_seconds}
  labels:
    severity: critical
  annotations:
    summary: '{{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace }}/{{
      .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} paused for {{ humanizeDuration .Value }}'
    description: Run `gctail report` on the log to see the worst pauses with their cause and longest phase.
      A Full GC points to a heap that is too small, long copying to many survivors or a large young generation,
      and wall time far above CPU time to the host.
- alert: GcTimeLost
  expr: sum without (kind) (rate(gclog_pause_seconds_sum[5m])) > ${time_lost_warning_ratio}
  for: 10m
  labels:
    severity: warning
  annotations:
    summary: '{{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace }}/{{
      .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} spends {{ humanizePercentage .Value }} of
      its time in GC pauses'
    description: 'See which kind of pause takes the time. Young pauses follow the allocation rate: find
      what raised it, or enlarge the young generation. Mixed and full pauses follow the live heap: raise
      `-Xmx`, or shed load.'
- alert: GcTimeLost
  expr: sum without (kind) (rate(gclog_pause_seconds_sum[5m])) > ${time_lost_critical_ratio}
  for: 2m
  labels:
    severity: critical
  annotations:
    summary: '{{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace }}/{{
      .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} spends {{ humanizePercentage .Value }} of
      its time in GC pauses'
    description: 'See which kind of pause takes the time. Young pauses follow the allocation rate: find
      what raised it, or enlarge the young generation. Mixed and full pauses follow the live heap: raise
      `-Xmx`, or shed load.'
- alert: GcUnexpectedFullGc
  expr: |-
    time() - (gclog_last_full_gc_timestamp_seconds{trigger="pressure"} > 0) < ${full_gc_recent_seconds}
    and ignoring (trigger, collector, format, version, exported_version) gclog_jvm_info{collector=~"g1|cms|shenandoah"}
  labels:
    severity: warning
  annotations:
    summary: '{{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace }}/{{
      .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} fell back to a Full GC {{ humanizeDuration
      .Value }} ago'
    description: G1, CMS or Shenandoah lost its race with the application; on other collectors Full GCs
      are routine and raise nothing. If the live heap is near the maximum, raise `-Xmx`. Otherwise look
      for bursts of humongous objects, or let marking start earlier or give it more threads (`-XX:ConcGCThreads`).
- alert: GcThrashing
  expr: |-
    increase(gclog_full_gcs_total{trigger="pressure"}[5m]) >= ${thrashing_full_gcs}
    and ignoring (trigger) (
      gclog_heap_live_bytes / gclog_heap_max_bytes > ${thrashing_ratio}
      or (
        gclog_heap_live_bytes / gclog_heap_max_bytes > ${thrashing_split_heap_ratio}
        and ignoring (collector, format, version, exported_version) gclog_jvm_info{collector=~"serial|parallel|cms"}
      )
    )
  labels:
    severity: critical
  annotations:
    summary: '{{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace }}/{{
      .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} ran {{ printf "%.0f" .Value }} Full GCs
      in 5 minutes, and its heap is still full'
    description: 'Full GCs follow each other and free little: an OutOfMemoryError is near, and the JVM
      rarely recovers alone. Take a class histogram (`jcmd PID GC.class_histogram`) or a heap dump for
      later, then restart it, with a larger heap if the data is legitimate.'
- alert: GcHeapNearlyFull
  expr: |-
    (
      gclog_heap_live_bytes / gclog_heap_max_bytes > ${heap_full_ratio}
      or (
        gclog_heap_live_bytes / gclog_heap_max_bytes > ${heap_full_split_heap_ratio}
        and ignoring (collector, format, version, exported_version) gclog_jvm_info{collector=~"serial|parallel|cms"}
      )
    )
    unless time() - gclog_last_event_timestamp_seconds > 3600
  for: 15m
  labels:
    severity: warning
  annotations:
    summary: Live data fills {{ humanizePercentage .Value }} of the heap of {{ with .Labels.jvm }}{{ .
      }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace }}/{{ .Labels.pod }}{{ else }}{{ .Labels.instance
      }}{{ end }}
    description: Collections of the old generation leave little room, so the next burst of load may end
      in Full GCs. If the live heap is flat, raise `-Xmx` or shrink caches. If it climbs, treat it as
      a leak. A JVM that has not collected for an hour is left out.
- alert: GcHeapLeak
  expr: |-
    predict_linear(gclog_heap_live_bytes[6h], ${leak_horizon_seconds}) > gclog_heap_max_bytes
    and gclog_heap_live_bytes / gclog_heap_max_bytes > ${leak_floor_ratio}
    and time() - gclog_jvm_start_time_seconds > 6 * 3600
    and gclog_heap_live_bytes offset 3h
  for: 1h
  labels:
    severity: info
  annotations:
    summary: The live heap of {{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace
      }}/{{ .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} is growing towards its maximum
    description: 'At the rate of the last 6 hours, live data will outgrow the heap. Compare two class
      histograms taken an hour apart to see what accumulates. A cache that is still filling looks the
      same: check that its limit fits the heap.'
- alert: GcCollectorFailure
  expr: increase(gclog_failures_total{type!~"evacuation_pinned|out_of_memory"}[10m]) > 0
  labels:
    severity: warning
  annotations:
    summary: The collector of {{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace
      }}/{{ .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} reported a failure of type {{ .Labels.type
      }}
    description: '`evacuation` and `promotion` mean that survivors found no room, `concurrent_mode` and
      `degenerated` that a concurrent cycle finished too late. Both come before Full GCs: add heap, or
      start cycles earlier. After `overhead_limit` or `out_of_memory`, a thread has probably had an OutOfMemoryError:
      restart the JVM. Most collectors log no such error, so a quiet alert does not rule one out; thrashing
      is the earlier sign.'
- alert: GcCollectorFailure
  expr: increase(gclog_failures_total{type="out_of_memory"}[10m]) > 0
  labels:
    severity: critical
  annotations:
    summary: The collector of {{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace
      }}/{{ .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} reported a failure of type {{ .Labels.type
      }}
    description: '`evacuation` and `promotion` mean that survivors found no room, `concurrent_mode` and
      `degenerated` that a concurrent cycle finished too late. Both come before Full GCs: add heap, or
      start cycles earlier. After `overhead_limit` or `out_of_memory`, a thread has probably had an OutOfMemoryError:
      restart the JVM. Most collectors log no such error, so a quiet alert does not rule one out; thrashing
      is the earlier sign.'
- alert: GcAllocationStalls
  expr: rate(gclog_allocation_stall_seconds_sum[5m]) > ${stall_ratio}
  for: 5m
  labels:
    severity: warning
  annotations:
    summary: Threads of {{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace
      }}/{{ .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} wait {{ humanizeDuration .Value }}
      a second for free memory
    description: ZGC frees memory more slowly than the application allocates it. Pauses stay tiny while
      requests wait. Add heap or CPU, raise `-XX:ConcGCThreads`, or move to generational ZGC.
- alert: GcLongSafepoint
  expr: |-
    gclog_safepoint_reach_max_seconds > ${safepoint_reach_seconds}
    or gclog_safepoint_non_gc_max_seconds > ${safepoint_non_gc_seconds}
  labels:
    severity: warning
  annotations:
    summary: '{{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace }}/{{
      .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} was stopped for {{ humanizeDuration .Value
      }} by something other than GC'
    description: This time is in no pause figure. `gclog_safepoint_non_gc_seconds_total` names the operation,
      often a thread dump, a heap dump or a profiler. If the time went into reaching the safepoint, one
      thread was late, in a long counted loop or a page fault; `-XX:+SafepointTimeout` names it.
- alert: GcStarvedOfCpu
  expr: |-
    rate(gclog_pause_real_seconds_total[10m])
      > ${starved_ratio} * sum without (mode) (rate(gclog_pause_cpu_seconds_total[10m]))
    and rate(gclog_pause_real_seconds_total[10m]) > 0.01
  for: 10m
  labels:
    severity: warning
  annotations:
    summary: Pauses of {{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace
      }}/{{ .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} take much longer than the CPU time
      that they use
    description: GC threads are waiting, not working, so tuning the heap will not help. Check the container's
      CPU throttling, steal time, swap, and the disk under the GC log; `-Xlog:async` takes log writes
      out of the pause.
- alert: GcAvoidableFullGcs
  expr: increase(gclog_full_gcs_total{trigger=~"explicit|metadata"}[1h]) > ${avoidable_full_gcs}
  for: 15m
  labels:
    severity: info
  annotations:
    summary: '{{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace }}/{{
      .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} ran {{ printf "%.0f" .Value }} {{ .Labels.trigger
      }} Full GCs in an hour'
    description: For `explicit`, find who calls `System.gc()`, or set `-XX:+ExplicitGCInvokesConcurrent`.
      For `metadata`, set `-XX:MetaspaceSize` above the metaspace in steady use; if that keeps growing,
      class loaders are leaking.
- alert: GcMonitoringBlind
  expr: up{job=~"${job}"} == 0 or gclog_source_up == 0
  for: 6m
  labels:
    severity: warning
  annotations:
    summary: No GC figures are coming from {{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod
      }}{{ .Labels.namespace }}/{{ .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }}
    description: 'Without a `jvm` label, Prometheus cannot reach the agent. With one, the log is missing
      or unreadable, and the agent''s own log says why: compare its path with the JVM''s flags, and check
      permissions. A silent log is no fault, since an idle JVM does not collect.'
- alert: GcFiguresIncomplete
  expr: |-
    increase(gclog_lost_events_total[30m]) > 0
    or min_over_time(gclog_lag_bytes[5m]) > ${lag_bytes}
    or gctail_limit_reached == 1
  labels:
    severity: info
  annotations:
    summary: GC figures from {{ with .Labels.jvm }}{{ . }} on {{ end }}{{ if .Labels.pod }}{{ .Labels.namespace
      }}/{{ .Labels.pod }}{{ else }}{{ .Labels.instance }}{{ end }} are incomplete
    description: For the reason `unparsed`, `gctail events --unrecognised` shows the lines, which a JDK
      upgrade may have changed. For `async_dropped`, raise `-XX:AsyncLogBufferSize`; for `rotation_gap`,
      keep more or larger files. A `limit` label names the setting under `limits` that leaves JVMs out.
      With neither label, the agent is behind and needs more CPU.
