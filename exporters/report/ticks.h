// Where a chart's axes have their marks, and what those say.
#pragma once

#include <string>
#include <vector>

#include "analysis/axis.h"

namespace gctail::report {

struct Tick {
  std::int64_t value = 0;
  std::string label;
};

// Powers of ten from `least` or below to `most` or above; at least two.
std::vector<Tick> duration_ticks(Nanos least, Nanos most);
// From 0 to `most` or above.
std::vector<Tick> size_ticks(Bytes most);
// Round times between the two; at most seven.
std::vector<Tick> time_ticks(const Axis& axis, Position begin, Position end);

}  // namespace gctail::report
