#pragma once

#include <chrono>

#include "model/units.h"
#include "tail/posix.h"

namespace gctail {

// The wall clock as it stood at start-up, advanced by the monotonic one: it never steps, and is still comparable with
// the times in a checkpoint.
inline Nanos steady_now() {
  const auto elapsed = [] {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  };
  static const Nanos origin = tail::wall_clock() - elapsed();
  return origin + elapsed();
}

}  // namespace gctail
