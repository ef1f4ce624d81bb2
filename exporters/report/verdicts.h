// The tests behind the findings. Each gives nothing for a healthy JVM.
#pragma once

#include <optional>
#include <string>

#include "exporters/report/findings.h"

namespace gctail::report {

struct Evidence {
  Severity severity = Severity::warning;
  std::string text;
};
using Verdict = std::optional<Evidence>;

// From single events.
Verdict judge_out_of_memory(const Subject& subject);
Verdict judge_thrashing(const Subject& subject);
Verdict judge_long_pauses(const Subject& subject);
Verdict judge_unexpected_full_gcs(const Subject& subject);
Verdict judge_evacuation_failures(const Subject& subject);
Verdict judge_promotion_failures(const Subject& subject);
Verdict judge_concurrent_mode_failures(const Subject& subject);
Verdict judge_degenerated_cycles(const Subject& subject);
Verdict judge_humongous_allocation(const Subject& subject);
Verdict judge_explicit_gcs(const Subject& subject);
Verdict judge_metaspace_gcs(const Subject& subject);
Verdict judge_time_to_safepoint(const Subject& subject);
Verdict judge_other_safepoints(const Subject& subject);

// From rates and levels over time.
Verdict judge_time_lost(const Subject& subject);
Verdict judge_allocation_stalls(const Subject& subject);
Verdict judge_cpu_starvation(const Subject& subject);
Verdict judge_heap_fullness(const Subject& subject);
Verdict judge_live_set_growth(const Subject& subject);
Verdict judge_promotion(const Subject& subject);

}  // namespace gctail::report
