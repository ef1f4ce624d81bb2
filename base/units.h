// Time is integer nanoseconds and size is integer bytes until export, so that sums are exact and repeatable.
#pragma once

#include <cstdint>
#include <limits>

#include "base/optional.h"

namespace gctail {

using Nanos = std::int64_t;
using WallTime = Nanos;  // This counts from the Unix epoch.
using Bytes = std::int64_t;

inline constexpr Nanos kMicrosecond = 1'000;
inline constexpr Nanos kMillisecond = 1'000'000;
inline constexpr Nanos kSecond = 1'000'000'000;
inline constexpr Nanos kMinute = 60 * kSecond;
inline constexpr Nanos kHour = 60 * kMinute;
inline constexpr Nanos kDay = 24 * kHour;

inline constexpr Bytes kKiB = 1024;
inline constexpr Bytes kMiB = 1024 * kKiB;
inline constexpr Bytes kGiB = 1024 * kMiB;

// The largest duration, size or count that a parser accepts: 18 years, or 512 PiB. Fifteen of them add up without
// overflow; a running total needs saturating_add().
inline constexpr std::int64_t kMaxQuantity = std::int64_t{1} << 59;

constexpr std::int64_t saturating_add(std::int64_t a, std::int64_t b) {
  std::int64_t sum = 0;
  if (!__builtin_add_overflow(a, b, &sum)) return sum;
  return b > 0 ? std::numeric_limits<std::int64_t>::max() : std::numeric_limits<std::int64_t>::min();
}

constexpr double to_seconds(Nanos time) { return static_cast<double>(time) / static_cast<double>(kSecond); }

}  // namespace gctail
