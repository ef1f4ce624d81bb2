# The one source of gctail's alerts. `./dev generate` makes the Prometheus rules, the Grafana provisioning, the Helm
# chart's rules and the runbooks in docs/alerts.md from it. A ${name} is a fragment, `job`, or a threshold from
# analysis/thresholds.yml. In prose, ${name_in_words} gives a fixed span of time as "an hour" or "6 hours".
#
# A JVM is identified by all of its labels, whatever the user has added, so no expression lists them: each one ignores
# the labels of the families that it joins. gclog_jvm_info is joined by `and` alone, which cannot be many-to-many.

# Users may set these, as they may the parameters in analysis/thresholds.yml.
parameters:
  job: {value: gclog, meaning: "The scrape job of the agents, as a regular expression"}

# These are pieces of PromQL. If the target has a label `version`, Prometheus renames the JVM's to `exported_version`.
fragments:
  info_labels: collector, format, version, exported_version
  live_ratio: gclog_heap_live_bytes / gclog_heap_max_bytes
  split_heap: gclog_jvm_info{collector=~"serial|parallel|cms"}

# In a summary, ${subject} is the JVM and ${value} the result of the expression. `levels` are in rising severity.
alerts:
  - name: GcFrozen
    summary: ${subject} has been in one GC pause for {{ humanizeDuration ${value} }}
    levels:
      - severity: critical
        expr: gclog_pause_in_progress_seconds > ${frozen_seconds}
    runbook: >-
      The JVM is stopped now, and its own metrics and health checks with it. Take it out of service if its peers have
      not done so. If its CPUs are busy, this is a Full GC of a large heap; if they are idle, look for swapping, CPU
      throttling or a blocked disk under the GC log. A JVM that was killed in a pause looks the same until it restarts
      or `metrics.pause_in_progress_limit` passes.

  - name: GcLongPause
    summary: ${subject} paused for {{ humanizeDuration ${value} }}
    levels:
      - severity: warning
        expr: |-
          max_over_time(gclog_pause_max_seconds[5m]) > ${pause_warning_seconds}
          or (
            max_over_time(gclog_pause_max_seconds[5m]) > ${pause_low_latency_seconds}
            and ignoring (${info_labels}) gclog_jvm_info{collector=~"zgc|shenandoah"}
          )
      - severity: critical
        expr: max_over_time(gclog_pause_max_seconds[5m]) > ${pause_critical_seconds}
    runbook: >-
      Run `gctail report` on the log to see the worst pauses with their cause and longest phase. A Full GC points to a
      heap that is too small, long copying to many survivors or a large young generation, and wall time far above CPU
      time to the host.

  - name: GcTimeLost
    summary: ${subject} spends {{ humanizePercentage ${value} }} of its time in GC pauses
    levels:
      - severity: warning
        for: ${time_lost_warning_window_minutes}m
        expr: >-
          sum without (kind) (rate(gclog_pause_seconds_sum[${time_lost_window_minutes}m]))
          > ${time_lost_warning_ratio}
      - severity: critical
        for: 2m
        expr: >-
          sum without (kind) (rate(gclog_pause_seconds_sum[${time_lost_window_minutes}m]))
          > ${time_lost_critical_ratio}
    runbook: >-
      See which kind of pause takes the time. Young pauses follow the allocation rate: find what raised it, or enlarge
      the young generation. Mixed and full pauses follow the live heap: raise `-Xmx`, or shed load.

  - name: GcUnexpectedFullGc
    summary: ${subject} fell back to a Full GC {{ humanizeDuration ${value} }} ago
    levels:
      - severity: warning
        # The timestamp also shows a Full GC that came before the first scrape, which increase() would miss.
        expr: |-
          time() - (gclog_last_full_gc_timestamp_seconds{trigger="pressure"} > 0) < ${full_gc_recent_seconds}
          and ignoring (trigger, ${info_labels}) gclog_jvm_info{collector=~"g1|cms|shenandoah"}
    runbook: >-
      G1, CMS or Shenandoah lost its race with the application; on other collectors Full GCs are routine and raise
      nothing. If the live heap is near the maximum, raise `-Xmx`. Otherwise look for bursts of humongous objects, or
      let marking start earlier or give it more threads (`-XX:ConcGCThreads`).

  - name: GcThrashing
    summary: >-
      ${subject} ran {{ printf "%.0f" ${value} }} Full GCs in ${thrashing_window_minutes} minutes, and its heap is
      still full
    levels:
      - severity: critical
        expr: |-
          increase(gclog_full_gcs_total{trigger="pressure"}[${thrashing_window_minutes}m]) >= ${thrashing_full_gcs}
          and ignoring (trigger) (
            ${live_ratio} > ${thrashing_ratio}
            or (
              ${live_ratio} > ${thrashing_split_heap_ratio}
              and ignoring (${info_labels}) ${split_heap}
            )
          )
    runbook: >-
      Full GCs follow each other and free little: an OutOfMemoryError is near, and the JVM rarely recovers alone. Take a
      class histogram (`jcmd PID GC.class_histogram`) or a heap dump for later, then restart it, with a larger heap if
      the data is legitimate.

  - name: GcHeapNearlyFull
    summary: Live data fills {{ humanizePercentage ${value} }} of the heap of ${subject}
    levels:
      - severity: warning
        for: ${heap_full_window_minutes}m
        # The last line keeps the log of a JVM that died long ago from raising it.
        expr: |-
          (
            ${live_ratio} > ${heap_full_ratio}
            or (
              ${live_ratio} > ${heap_full_split_heap_ratio}
              and ignoring (${info_labels}) ${split_heap}
            )
          )
          unless time() - gclog_last_event_timestamp_seconds > ${heap_full_stale_seconds}
    runbook: >-
      Collections of the old generation leave little room, so the next burst of load may end in Full GCs. If the live
      heap is flat, raise `-Xmx` or shrink caches. If it climbs, treat it as a leak. A JVM that has not collected for
      ${heap_full_stale_seconds_in_words} is left out.

  - name: GcHeapLeak
    summary: The live heap of ${subject} is growing towards its maximum
    levels:
      - severity: info
        for: 1h
        # The guards exclude warm-up, and a trend drawn from a few minutes of samples.
        expr: |-
          predict_linear(gclog_heap_live_bytes[${leak_window_hours}h], ${leak_horizon_seconds}) > gclog_heap_max_bytes
          and ${live_ratio} > ${leak_floor_ratio}
          and time() - gclog_jvm_start_time_seconds > ${leak_window_hours} * 3600
          and gclog_heap_live_bytes offset ${leak_scraped_hours}h
    runbook: >-
      At the rate of the last ${leak_window_hours_in_words}, live data will outgrow the heap. Compare two class
      histograms taken an hour apart to see what accumulates. A cache that is still filling looks the same: check that
      its limit fits the heap.

  - name: GcCollectorFailure
    summary: The collector of ${subject} reported a failure of type {{ .Labels.type }}
    levels:
      - severity: warning
        expr: increase(gclog_failures_total{type!~"evacuation_pinned|out_of_memory"}[10m]) > 0
      - severity: critical
        expr: increase(gclog_failures_total{type="out_of_memory"}[10m]) > 0
    runbook: >-
      `evacuation` and `promotion` mean that survivors found no room, `concurrent_mode` and `degenerated` that a
      concurrent cycle finished too late. Both come before Full GCs: add heap, or start cycles earlier. After
      `overhead_limit` or `out_of_memory`, a thread has probably had an OutOfMemoryError: restart the JVM. Most
      collectors log no such error, so a quiet alert does not rule one out; thrashing is the earlier sign.

  - name: GcAllocationStalls
    summary: Threads of ${subject} wait {{ humanizeDuration ${value} }} a second for free memory
    levels:
      - severity: warning
        for: 5m
        expr: rate(gclog_allocation_stall_seconds_sum[${stall_window_minutes}m]) > ${stall_ratio}
    runbook: >-
      ZGC frees memory more slowly than the application allocates it. Pauses stay tiny while requests wait. Add heap or
      CPU, raise `-XX:ConcGCThreads`, or move to generational ZGC.

  - name: GcLongSafepoint
    summary: ${subject} was stopped for {{ humanizeDuration ${value} }} by something other than GC
    levels:
      - severity: warning
        expr: |-
          gclog_safepoint_reach_max_seconds > ${safepoint_reach_seconds}
          or gclog_safepoint_non_gc_max_seconds > ${safepoint_non_gc_seconds}
    runbook: >-
      This time is in no pause figure. `gclog_safepoint_non_gc_seconds_total` names the operation, often a thread dump,
      a heap dump or a profiler. If the time went into reaching the safepoint, one thread was late, in a long counted
      loop or a page fault; `-XX:+SafepointTimeout` names it.

  - name: GcStarvedOfCpu
    summary: Pauses of ${subject} take much longer than the CPU time that they use
    levels:
      - severity: warning
        for: 10m
        # The floor hides the log's rounding to 10 ms.
        expr: |-
          rate(gclog_pause_real_seconds_total[${starved_window_minutes}m])
            > ${starved_ratio} * sum without (mode) (rate(gclog_pause_cpu_seconds_total[${starved_window_minutes}m]))
          and rate(gclog_pause_real_seconds_total[${starved_window_minutes}m]) > ${starved_floor_ratio}
    runbook: >-
      GC threads are waiting, not working, so tuning the heap will not help. Check the container's CPU throttling, steal
      time, swap, and the disk under the GC log; `-Xlog:async` takes log writes out of the pause.

  - name: GcAvoidableFullGcs
    summary: >-
      ${subject} ran {{ printf "%.0f" ${value} }} {{ .Labels.trigger }} Full GCs in ${avoidable_window_hours_in_words}
    levels:
      - severity: info
        for: 15m
        expr: increase(gclog_full_gcs_total{trigger=~"explicit|metadata"}[${avoidable_window_hours}h]) > ${avoidable_full_gcs}
    runbook: >-
      For `explicit`, find who calls `System.gc()`, or set `-XX:+ExplicitGCInvokesConcurrent`. For `metadata`, set
      `-XX:MetaspaceSize` above the metaspace in steady use; if that keeps growing, class loaders are leaking.

  - name: GcMonitoringBlind
    summary: No GC figures are coming from ${subject}
    levels:
      - severity: warning
        # This is longer than discovery.deleted_grace, so a discovered JVM that ends raises nothing.
        for: 6m
        expr: up{job=~"${job}"} == 0 or gclog_source_up == 0
    runbook: >-
      Without a `jvm` label, Prometheus cannot reach the agent. With one, the log is missing or unreadable, and the
      agent's own log says why: compare its path with the JVM's flags, and check permissions. A silent log is no fault,
      since an idle JVM does not collect.

  - name: GcFiguresIncomplete
    summary: GC figures from ${subject} are incomplete
    levels:
      - severity: info
        expr: |-
          increase(gclog_lost_events_total[30m]) > 0
          or min_over_time(gclog_lag_bytes[5m]) > ${lag_bytes}
          or gctail_limit_reached == 1
    runbook: >-
      For the reason `unparsed`, `gctail events --unrecognised` shows the lines, which a JDK upgrade may have changed.
      For `async_dropped`, raise `-XX:AsyncLogBufferSize`; for `rotation_gap`, keep more or larger files. A `limit`
      label names the setting under `limits` that leaves JVMs out. With neither label, the agent is behind and needs
      more CPU.
