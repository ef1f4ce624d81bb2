#include "analysis/diagnosis.h"

#include "analysis/thresholds.h"

namespace gctail {

Diagnosis diagnose(const ObservedJvm& jvm) {
  return {.format = jvm.identity.format,
          .collector = jvm.identity.collector,
          .version = std::string(jvm.identity.version.view()),
          .heap_max = jvm.identity.heap_max,
          .period = jvm.timeline.period(),
          .figures = figures_of(jvm),
          .findings = findings_of(jvm),
          .blind_spots = blind_spots_of(jvm)};
}

Urgency urgency_of(const Diagnosis& diagnosis, Nanos pause_in_progress, bool log_is_down) {
  const Severity worst = diagnosis.findings.empty() ? Severity::notice : diagnosis.findings.front().severity;
  const bool frozen = pause_in_progress >= threshold::notable_pause;
  return {frozen, worst == Severity::critical, log_is_down, frozen || log_is_down || worst != Severity::notice};
}

}  // namespace gctail
