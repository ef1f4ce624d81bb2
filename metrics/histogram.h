// Counts of durations by bucket. The bounds are kept by the owner, once for several histograms.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/units.h"

namespace gctail {

using Bounds = std::span<const Nanos>;  // ascending, inclusive upper bounds

struct Histogram {
  std::vector<std::int64_t> counts;  // not cumulative; one for each bound, then one for the rest
  Nanos sum = 0;

  void observe(Bounds bounds, Nanos duration);
  std::int64_t count() const;

  // Moves each bucket into the smallest new one that is sure to hold it. Count, sum and the cumulative count at every
  // bound that both sets have stay as they were, so no series falls.
  void rebucket(Bounds from, Bounds to);

  template <class Archive>
  void fields(Archive& archive) {
    archive("counts", counts);
    archive("sum", sum);
  }
};

}  // namespace gctail
