#include "metrics/histogram.h"

#include <algorithm>
#include <numeric>

namespace gctail {
namespace {

std::size_t bucket_of(Bounds bounds, Nanos duration) {
  return static_cast<std::size_t>(std::ranges::lower_bound(bounds, duration) - bounds.begin());
}

}  // namespace

void Histogram::observe(Bounds bounds, Nanos duration) {
  std::int64_t& bucket = counts[bucket_of(bounds, duration)];
  bucket = saturating_add(bucket, 1);
  sum = saturating_add(sum, duration);
}

std::int64_t Histogram::count() const {
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{0}, saturating_add);
}

void Histogram::rebucket(Bounds from, Bounds to) {
  std::vector<std::int64_t> moved(to.size() + 1);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    std::int64_t& bucket = i < from.size() ? moved[bucket_of(to, from[i])] : moved.back();
    bucket = saturating_add(bucket, counts[i]);
  }
  counts = std::move(moved);
}

}  // namespace gctail
