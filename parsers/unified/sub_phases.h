// Reads the timed parts of a pause, and how the workers shared them.
//
//   GC(4) Using 2 workers of 8 for evacuation
//   GC(4)   Evacuate Collection Set: 1.24ms
//   GC(4)     Object Copy (ms):  Min:  0.9, Avg:  1.0, Max:  1.1, Diff:  0.2, Sum:  2.0, Workers: 2
//   GC(9) Phase 1: Mark live objects 2.110ms
//
// There are hundreds of names and each JDK changes them, so these lines are known by their form.
#pragma once

#include "parsers/unified/rules.h"

namespace gctail::unified {

// Reads a line that no rule has taken. It returns false if the line has none of these forms.
bool read_timed_part(const UnifiedLine& line);

// These read a phase whose name stands alone at its start, and is followed by a duration at its end.
Outcome full_collection_phase(UnifiedRun& run, UnifiedLine& line);
Outcome part_of_pause(UnifiedRun& run, UnifiedLine& line);

}  // namespace gctail::unified
