// A JVM may write its safepoints to a second log. Each fact is then taken from one of the two, never from both.
#pragma once

#include <cstdint>

#include "model/events.h"

namespace gctail {

enum class LogRole : std::uint8_t {
  only_log,
  gc_log,                // There is a safepoint log beside it.
  safepoint_log,         // The GC log beside it supplies the pauses.
  safepoint_and_pauses,  // The GC log beside it has no pauses, so ZGC's safepoints stand in for them.
};

// What a GC log has shown of its pauses.
struct PauseEvidence {
  bool has_pause_lines = false;
  bool has_cycled = false;

  // Each cycle of ZGC has pauses, so a whole cycle without a Pause line proves that the log's flags leave them out.
  LogRole role_of_safepoint_log() const {
    return has_cycled && !has_pause_lines ? LogRole::safepoint_and_pauses : LogRole::safepoint_log;
  }
};

// Passes on the events that a log in this role supplies. A GC log's events also add to the evidence.
class RoleFilter final : public SinkFor<RoleFilter> {
 public:
  RoleFilter(LogRole role, PauseEvidence& evidence, EventSink& next) : role_(role), evidence_(evidence), next_(next) {}

  // Send the events here. If there is only one log, they bypass the filter, which saves a call for each.
  EventSink& sink() { return role_ == LogRole::only_log ? next_ : *this; }

  void handle(const Safepoint& safepoint) { pass_if(role_ != LogRole::gc_log, safepoint); }
  void handle(const Pause& pause) {
    evidence_.has_pause_lines |= role_ == LogRole::gc_log && !pause.from_safepoint;
    pass_if(role_ == (pause.from_safepoint ? LogRole::safepoint_and_pauses : LogRole::gc_log), pause);
  }
  void handle(const Concurrent& work) {
    evidence_.has_cycled |= role_ == LogRole::gc_log && work.ends_cycle;
    pass_if(role_ == LogRole::gc_log, work);
  }
  void handle(const Loss& loss) { next_.on(loss); }
  void handle(const auto& event) { pass_if(role_ == LogRole::gc_log, event); }

 private:
  void pass_if(bool wanted, const auto& event) {
    if (wanted) next_.on(event);
  }

  LogRole role_;
  PauseEvidence& evidence_;
  EventSink& next_;
};

}  // namespace gctail
