#include "analysis/distribution.h"

#include <algorithm>
#include <bit>

namespace gctail {

void Distribution::add(Nanos duration) {
  constexpr int kSignificantBits = 8;
  const int dropped = std::max(64 - std::countl_zero(static_cast<std::uint64_t>(duration)) - kSignificantBits, 0);
  const Nanos floor = duration >> dropped << dropped;
  auto bucket = std::ranges::lower_bound(buckets_, floor, {}, &Bucket::floor);
  if (bucket == buckets_.end() || bucket->floor != floor) bucket = buckets_.insert(bucket, {.floor = floor});
  bucket->largest = std::max(bucket->largest, duration);
  ++bucket->count;
  ++count_;
  sum_ = saturating_add(sum_, duration);
}

Nanos Distribution::percentile(int thousandths) const {
  std::int64_t rank = (count_ * thousandths + 999) / 1000;
  for (const Bucket& bucket : buckets_) {
    rank -= bucket.count;
    if (rank <= 0) return bucket.largest;
  }
  return 0;
}

}  // namespace gctail
