// Counts durations by bucket. Several histograms share their bounds, so the caller keeps those.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/units.h"

namespace gctail {

using Bounds = std::span<const Nanos>;  // These are inclusive upper bounds, in ascending order.

struct Histogram {
  std::vector<std::int64_t> counts;  // Each bound has a count, which is not cumulative. The last is for the rest.
  Nanos sum = 0;

  void observe(Bounds bounds, Nanos duration);
  std::int64_t count() const;

  // Moves each bucket into the smallest new one that is sure to hold it. No series falls: the count, the sum and the
  // cumulative count at each bound that is in both sets stay as they were.
  void rebucket(Bounds from, Bounds to);

  void fields(auto& archive) {
    archive("counts", counts);
    archive("sum", sum);
  }
};

}  // namespace gctail
