// What HotSpot's two log formats have in common.
#pragma once

#include <string_view>

#include "base/units.h"
#include "model/term.h"

namespace gctail {

// Whether the uptime shows a new run. A thread stamps its line before it gets its turn to write, so a small step back
// means nothing.
constexpr bool uptime_has_fallen(Nanos from, Nanos to) {
  constexpr Nanos kClearFall = 10 * kSecond;
  constexpr Nanos kClearFallByHalf = 500 * kMillisecond;
  return to + kClearFall < from || (to + kClearFallByHalf < from && to < from / 2);
}

// The cause in the text after Shenandoah's "Trigger: ".
Cause shenandoah_cause(std::string_view reason);

}  // namespace gctail
