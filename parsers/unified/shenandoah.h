// Shenandoah, with one generation or two.
//
//   Trigger: Free (6300K) is below minimum threshold (6553K)
//   GC(3) Pause Final Mark (unload classes) 0.720ms
//   GC(3) Concurrent cleanup 46M->44M(64M) 0.023ms      regions that held nothing but garbage
//   GC(3) Concurrent evacuation 0.872ms
//   GC(3) Pause Final Update Refs 0.028ms
//   GC(3) Concurrent cleanup 51M->35M(64M) 0.327ms
//
// No line stands for the cycle. It ends with the second cleanup, or with the first if there is nothing to evacuate,
// which shows only in what follows. So the first cleanup is held, and each cycle gives one Memory event.
#pragma once

#include <cstdint>
#include <optional>

#include "model/events.h"
#include "parsers/unified/record.h"
#include "parsers/unified/rules.h"

namespace gctail::unified {

struct ShenandoahCycle {
  Stamp at;  // of its last cleanup
  std::optional<Cause> cause;
  std::optional<Generation> generation;
  Usage cleanup;              // not yet emitted
  bool needs_more = false;    // it began to evacuate or was cancelled, so its first cleanup is not its end
  bool refs_updated = false;  // the next cleanup is its end
  bool ended = false;
  bool upgraded = false;  // a degenerated collection went on as a full one

  template <class Archive>
  void fields(Archive& archive) {
    archive("at", at);
    archive("cause", cause);
    archive("generation", generation);
    archive("cleanup", cleanup);
    archive("needs_more", needs_more);
    archive("refs_updated", refs_updated);
    archive("ended", ended);
    archive("upgraded", upgraded);
  }
};

struct Shenandoah {
  ShenandoahCycle cycle;
  std::optional<Cause> trigger;  // of the next cycle
  Optional<Bytes> last_after;
  Bytes allocated = 0;  // since the last Memory event
  Optional<Bytes> live;
  bool old_marked = false;  // and no young cycle has ended since

  template <class Archive>
  void fields(Archive& archive) {
    archive("cycle", cycle);
    archive("trigger", trigger);
    archive("last_after", last_after);
    archive("allocated", allocated);
    archive("live", live);
    archive("old_marked", old_marked);
  }
};

Outcome shenandoah_full(Run& run, Line& line, const Record& record);

// For a line that comes between cycles: ends the last one, if its first cleanup was all that it needed.
void end_short_shenandoah_cycle(Run& run, EventSink& sink);

}  // namespace gctail::unified
