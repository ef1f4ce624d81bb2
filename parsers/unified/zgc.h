// ZGC, with one generation or two. A minor cycle (y) may run during a major one (Y, then O).
//
//   GC(13) Major Collection (Warmup)
//   GC(13) Y: Pause Mark Start (Major) 0.071ms
//   GC(13) O: Concurrent Relocate 2.424ms
//   GC(13) Major Collection (Warmup) 38M(59%)->28M(44%) 0.019s
//   Allocation Stall (main) 21.985ms
//
// Pauses are logged under the tag `phases` only. Where that is off, the safepoint lines stand in for them.
#pragma once

#include <cstdint>
#include <optional>

#include "model/events.h"
#include "parsers/unified/rules.h"
#include "parsers/unified/zgc_memory.h"

namespace gctail::unified {

struct ZgcCycle {
  Optional<std::int64_t> gc_id;
  std::optional<Cause> cause;
  ZgcCycleSizes sizes;

  template <class Archive>
  void fields(Archive& archive) {
    archive("gc_id", gc_id);
    archive("cause", cause);
    archive("sizes", sizes);
  }
};

enum class PhaseLines : std::uint8_t { unknown, present, absent };
constexpr auto names_of(PhaseLines /*tag*/) { return names("unknown", "present", "absent"); }

struct Zgc {
  ZgcCycle minor;
  ZgcCycle major;  // or the only one
  ZgcHeap heap;
  PhaseLines phase_lines = PhaseLines::unknown;
  // The first safepoint, whose Pause line may lie just before the place where reading began.
  std::optional<Pause> stand_in;

  ZgcCycle& cycle(bool is_minor, std::int64_t gc_id) {
    ZgcCycle& slot = is_minor ? minor : major;
    if (slot.gc_id != gc_id) slot = {.gc_id = gc_id};
    return slot;
  }

  template <class Archive>
  void fields(Archive& archive) {
    archive("minor", minor);
    archive("major", major);
    archive("heap", heap);
    archive("phase_lines", phase_lines);
    archive("stand_in", stand_in);
  }
};

Outcome zgc_phase(Run& run, Line& line);

// For every safepoint of ZGC's own.
void stand_in_for_pause(Zgc& zgc, const Safepoint& safepoint, EventSink& sink);
void release_stand_in(Zgc& zgc, EventSink& sink);

}  // namespace gctail::unified
