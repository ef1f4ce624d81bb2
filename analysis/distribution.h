// Summarises any number of durations in bounded memory. Count, sum and maximum are exact, and percentiles nearly so.
#pragma once

#include <cstdint>
#include <vector>

#include "base/units.h"

namespace gctail {

class Distribution {
 public:
  void add(Nanos duration);

  std::int64_t count() const { return count_; }
  Nanos sum() const { return sum_; }
  Nanos max() const { return buckets_.empty() ? 0 : buckets_.back().largest; }
  // Returns a duration that was added. It is never below the true nearest-rank percentile, and under 0.8% above it.
  Nanos percentile(int thousandths) const;
  bool operator==(const Distribution&) const = default;

 private:
  // Each doubling is cut into 128 buckets, so there are 7,300 at most. Only those in use are stored, in order.
  struct Bucket {
    Nanos floor = 0;
    Nanos largest = 0;
    std::int64_t count = 0;
    bool operator==(const Bucket&) const = default;
  };

  std::vector<Bucket> buckets_;
  std::int64_t count_ = 0;
  Nanos sum_ = 0;
};

}  // namespace gctail
