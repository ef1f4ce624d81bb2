#pragma once

#include <cstdint>

namespace gctail::tail {

using WallTime = std::int64_t;  // nanoseconds since the Unix epoch

inline constexpr WallTime kSecond = 1'000'000'000;

}  // namespace gctail::tail
