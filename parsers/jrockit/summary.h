// The line that sums up one JRockit collection:
//
//   12.402: Nursery GC 49152K->20480K (65536K), 8.125 ms
//   14.100-14.410: GC 61440K->16384K (65536K), sum of pauses 21.500 ms
//   14.100-14.410: OC 61440KB->16384KB (65536KB), 0.310 s, sum of pauses 21.500 ms, longest pause 19.250 ms.
#pragma once

#include <optional>

#include "base/cursor.h"
#include "model/events.h"

namespace gctail::jrockit {

struct Summary {
  Generation generation = Generation::old;
  Nanos start = 0;  // uptimes
  Nanos end = 0;
  Usage heap;
  Nanos paused = 0;
  bool one_stop = true;  // else the application ran in between
};

std::optional<Summary> read_summary(Cursor cursor);

}  // namespace gctail::jrockit
