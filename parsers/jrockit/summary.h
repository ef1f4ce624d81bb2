// Reads the line that sums up one JRockit collection:
//
//   12.402: Nursery GC 49152K->20480K (65536K), 8.125 ms
//   14.100-14.410: GC 61440K->16384K (65536K), sum of pauses 21.500 ms
//   14.100-14.410: OC 61440KB->16384KB (65536KB), 0.310 s, sum of pauses 21.500 ms, longest pause 19.250 ms.
#pragma once

#include <optional>

#include "base/cursor.h"
#include "model/events.h"

namespace gctail::jrockit {

struct SummaryLine {
  Generation generation = Generation::old;
  Nanos start = 0;  // The start and the end are uptimes.
  Nanos end = 0;
  Usage heap;
  Nanos paused = 0;
  bool one_stop = true;  // If false, the application ran during the collection.
};

std::optional<SummaryLine> read_summary(Cursor cursor);

}  // namespace gctail::jrockit
