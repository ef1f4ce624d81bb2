// Helpers that HotSpot's two log formats share.
#pragma once

#include <string_view>

#include "model/events.h"

namespace gctail {

// Returns true if the uptime shows a new run. A thread stamps its line before it gets its turn to write, so a small
// step back means nothing.
constexpr bool uptime_has_fallen(Nanos from, Nanos to) {
  constexpr Nanos kClearFall = 10 * kSecond;
  constexpr Nanos kClearFallByHalf = 500 * kMillisecond;
  return to + kClearFall < from || (to + kClearFallByHalf < from && to < from / 2);
}

// Returns which garbage is gone after a pause of that kind.
constexpr Scope scope_of(PauseKind kind) {
  switch (kind) {
    case PauseKind::young: return Scope::young;
    case PauseKind::mixed: return Scope::partial;
    case PauseKind::full: return Scope::whole;
    case PauseKind::cycle: break;
  }
  return Scope::reading;
}

// Returns the event that counts a cycle for which the log has no line of its own.
Concurrent cycle_end(const Stamp& at, std::optional<Cause> cause = {}, std::optional<Generation> generation = {});

// Returns the cause in the text after Shenandoah's "Trigger: ".
Cause shenandoah_cause(std::string_view reason);

}  // namespace gctail
