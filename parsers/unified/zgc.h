// Reads the lines of ZGC, with one generation or two. A minor cycle (y) may run during a major one (Y, then O).
//
//   GC(13) Major Collection (Warmup)
//   GC(13) Y: Pause Mark Start (Major) 0.071ms
//   GC(13) O: Concurrent Relocate 2.424ms
//   GC(13) Major Collection (Warmup) 38M(59%)->28M(44%) 0.019s
//   Allocation Stall (main) 21.985ms
//
// Pauses are logged only under the tag `phases`. If that is off, the safepoint lines stand in for them.
#pragma once

#include <cstdint>
#include <optional>

#include "model/events.h"
#include "parsers/unified/rules.h"

namespace gctail::unified {

enum class PhaseLines : std::uint8_t { unknown, present, absent };
constexpr auto names_of(PhaseLines /*tag*/) { return names("unknown", "present", "absent"); }

struct ZgcLines {
  Optional<Bytes> heap_max;
  PhaseLines phase_lines = PhaseLines::unknown;
  // The first safepoint is held, because its Pause line may lie just before the place where reading began.
  std::optional<Pause> stand_in;

  void fields(auto& archive) {
    archive("heap_max", heap_max);
    archive("phase_lines", phase_lines);
    archive("stand_in", stand_in);
  }
};

// Call this for each of ZGC's own safepoints.
void stand_in_for_pause(UnifiedRun& run, const Safepoint& safepoint, EventSink& sink);
void release_stand_in(ZgcLines& zgc, EventSink& sink);

}  // namespace gctail::unified
