// Reads the lines of Shenandoah as it was ported back to JDK 8. A bracket either closes with its time, or says "start"
// and is written again at its end.
//
//   Trigger: Learning 1 of 5. Free (70M) is below initial threshold (80M)
//   2.5: [Pause Init Mark, start]
//   2.5: [Pause Init Mark, 0.412 ms]
//   2.6: [Concurrent cleanup 90M->40M(128M), 0.050 ms]
#pragma once

#include "model/events.h"

namespace gctail::legacy {

struct LegacyLine;

struct ShenandoahLines {
  Usage heap;            // These are the sizes in the concurrent bracket that is open.
  bool started = false;  // The open pause said "start".

  void fields(auto& archive) {
    archive("heap", heap);
    archive("started", started);
  }
};

// These read "Pause ..." and "Concurrent ..." after the bracket. For an unknown name they read nothing and return
// false.
bool read_shenandoah_pause(LegacyLine& line);
bool read_shenandoah_phase(LegacyLine& line);
void end_shenandoah_phase(LegacyLine& line, Phase phase, Nanos duration);
void end_short_shenandoah_cycle(LegacyLine& line);

// These read what follows "Trigger: " and "Using ".
void read_shenandoah_trigger(LegacyLine& line);
void read_shenandoah_workers(LegacyLine& line);

}  // namespace gctail::legacy
