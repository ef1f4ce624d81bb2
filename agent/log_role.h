// A JVM may write its safepoints to a second log. Each fact is then taken from one of the two, never from both.
#pragma once

#include <cstdint>

#include "model/events.h"

namespace gctail {

enum class LogRole : std::uint8_t {
  only_log,
  gc_log,                // beside a safepoint log
  safepoint_log,         // beside a GC log that has the pauses
  safepoint_and_pauses,  // beside a ZGC log that has none, so that its safepoints stand in for them
};

class RoleFilter final : public SinkFor<RoleFilter> {
 public:
  RoleFilter(LogRole role, EventSink& next) : role_(role), next_(next) {}

  // Spares the usual case a call for each event.
  EventSink& sink() { return role_ == LogRole::only_log ? next_ : *this; }

  void handle(const Safepoint& safepoint) { pass_if(role_ != LogRole::gc_log, safepoint); }
  void handle(const Pause& pause) {
    pass_if(role_ == (pause.from_safepoint ? LogRole::safepoint_and_pauses : LogRole::gc_log), pause);
  }
  void handle(const Loss& loss) { next_.on(loss); }
  template <class Event>
  void handle(const Event& event) {
    pass_if(role_ == LogRole::gc_log, event);
  }

 private:
  template <class Event>
  void pass_if(bool wanted, const Event& event) {
    if (wanted) next_.on(event);
  }

  LogRole role_;
  EventSink& next_;
};

}  // namespace gctail
