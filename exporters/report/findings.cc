#include "exporters/report/findings.h"

#include <algorithm>

#include "exporters/report/verdicts.h"

namespace gctail::report {
namespace {

struct Rule {
  std::string_view id;
  std::string_view title;
  Verdict (*judge)(const Subject&);
  std::string_view advice;
  std::string_view j9_advice;  // where HotSpot's flags would be wrong
};

// Among findings of one severity, causes come before their symptoms.
constexpr Rule kRules[] = {
    {"out_of_memory", "Out of memory", judge_out_of_memory,
     "Raise -Xmx or, if the heap has room, -XX:MaxMetaspaceSize; or look for a leak in a dump.",
     "Raise -Xmx, or find what fills the heap in the dump that the JVM wrote."},
    {"full_gc_thrashing", "Full GC thrashing", judge_thrashing,
     "OutOfMemoryError is near. Raise -Xmx, or take a heap dump to see what is retained."},
    {"heap_nearly_full", "Heap nearly full", judge_heap_fullness,
     "Raise -Xmx or retain less: a collector works best with a third of the heap free."},
    {"rising_live_set", "Rising live set", judge_live_set_growth,
     "Look for a leak: compare two outputs of jcmd PID GC.class_histogram, some time apart."},
    {"cpu_starvation", "GC starved of CPU", judge_cpu_starvation,
     "Look for a CPU limit that throttles, for swapping, and for a slow disk under the GC log."},
    {"concurrent_mode_failure", "Concurrent mode failure", judge_concurrent_mode_failures,
     "Start cycles earlier with a lower -XX:CMSInitiatingOccupancyFraction, or raise -Xmx.",
     "Raise -Xmx, so that concurrent marking can finish in time."},
    {"promotion_failure", "Promotion failure", judge_promotion_failures,
     "The old generation was full or fragmented. Enlarge it, or have it collected earlier."},
    {"evacuation_failure", "Evacuation failure", judge_evacuation_failures,
     "No region was free for survivors. Raise -Xmx or -XX:G1ReservePercent.",
     "There was no room for survivors. Raise -Xmx or -Xmn."},
    {"degenerated_cycles", "Degenerated cycles", judge_degenerated_cycles,
     "Allocation outran the collector. Raise -Xmx or -XX:ConcGCThreads, or allocate less."},
    {"allocation_stalls", "Allocation stalls", judge_allocation_stalls,
     "Allocation outran the collector. Raise -Xmx or -XX:ConcGCThreads, or allocate less."},
    {"unexpected_full_gc", "Full GC where none is expected", judge_unexpected_full_gcs,
     "This collector falls back on a Full GC only when it cannot keep up. Raise -Xmx."},
    {"explicit_gc", "System.gc() calls", judge_explicit_gcs,
     "Remove System.gc() calls, or add -XX:+ExplicitGCInvokesConcurrent. For the cause g1_periodic_collection, add "
     "-XX:+G1PeriodicGCInvokesConcurrent.",
     "Remove the calls, or add -Xdisableexplicitgc."},
    {"metaspace_gc", "Metaspace GCs", judge_metaspace_gcs,
     "Raise -XX:MetaspaceSize (-XX:PermSize before JDK 8), and look for a class loader leak.",
     "Look for a class loader leak."},
    {"time_lost", "Time lost to GC", judge_time_lost,
     "Raise -Xmx or allocate less. The pauses by cause show where the time goes."},
    {"long_pause", "Long pauses", judge_long_pauses,
     "Start with the kind, cause and dominant phase of the worst, and with any other finding."},
    {"slow_safepoint", "Long time to safepoint", judge_time_to_safepoint,
     "A thread was slow to stop. -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=500 names it.",
     "A thread was slow to stop. Look for swapping, CPU limits and long JNI critical sections."},
    {"long_safepoint", "Long stops that are not GC", judge_other_safepoints,
     "Look for thread or heap dumps, profilers and class redefinition at that time."},
    {"humongous_allocation", "Humongous allocation", judge_humongous_allocation,
     "Raise -XX:G1HeapRegionSize, or split or reuse the large arrays."},
    {"premature_promotion", "Premature promotion", judge_promotion,
     "Short-lived objects outlast the young generation. Enlarge it, or its survivor spaces."},
};

}  // namespace

std::vector<Finding> findings_of(const Subject& subject) {
  std::vector<Finding> findings;
  if (subject.timeline.empty()) return findings;
  const bool j9 = subject.jvm.format == Format::openj9 || subject.jvm.format == Format::ibm_j9;
  for (const Rule& rule : kRules) {
    Verdict verdict = rule.judge(subject);
    if (!verdict) continue;
    findings.push_back({rule.id, verdict->severity, rule.title, std::move(verdict->text),
                        j9 && !rule.j9_advice.empty() ? rule.j9_advice : rule.advice});
  }
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

}  // namespace gctail::report
