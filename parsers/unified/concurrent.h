// Reads the work that a collector does while the application runs.
//
//   GC(5) Concurrent Mark From Roots
//   GC(5) Concurrent Mark From Roots 8.898ms
//
// Concurrent time is counted on the cycle if the log times cycles (G1, generational ZGC), and else on the phases.
#pragma once

#include "model/events.h"
#include "parsers/unified/message_tail.h"
#include "parsers/unified/rules.h"

namespace gctail::unified {

// Returns the event for a line whose rule names the phase.
inline Concurrent concurrent_event(const UnifiedLine& line, const MessageTail& tail) {
  return {.at = line.at,
          .phase = line.phase,
          .progress = tail.aborted      ? Progress::aborted
                      : tail.is_start() ? Progress::started
                                        : Progress::finished,
          .generation = line.generation,
          .duration = tail.duration};
}

// These read a phase whose name other collectors may use too.
Outcome cms_phase(UnifiedRun& run, UnifiedLine& line);
Outcome zgc_phase(UnifiedRun& run, UnifiedLine& line);

}  // namespace gctail::unified
