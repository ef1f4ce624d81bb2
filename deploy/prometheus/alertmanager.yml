# One notification for one incident. Copy `inhibit_rules` into your Alertmanager's configuration.
#
# `equal` must tell JVMs apart: add your own labels, such as path captures, where these do not. A label that both
# alerts lack counts as equal.
inhibit_rules:
  - source_matchers: ['alertname =~ "GcFrozen|GcThrashing"']
    target_matchers: ['alertname =~ "GcLongPause|GcTimeLost|GcUnexpectedFullGc|GcHeapNearlyFull|GcCollectorFailure"']
    equal: [job, instance, namespace, pod, container, jvm]
  - source_matchers: ['alertname =~ "Gc[A-Z].*"', 'severity = "critical"']
    target_matchers: ['alertname =~ "Gc[A-Z].*"', 'severity = "warning"']
    equal: [alertname, job, instance, namespace, pod, container, jvm]

route:
  receiver: nobody
  group_by: [alertname, job]
receivers:
  - name: nobody
