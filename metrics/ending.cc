#include "metrics/ending.h"

namespace gctail {

// Under plain -Xlog:gc, ZGC's cycles are its only sign of life.
void Ending::note_cycle(const Concurrent& cycle, const Identity& jvm) {
  if (jvm.collector != Collector::zgc) return;
  note_life();
  heap_.note_cycle(cycle);
}

std::optional<ExitReason> Ending::note(const EndSign& sign, const Moment& when) {
  switch (sign.kind) {
    case EndSign::Kind::exit_is_logged:
      logs_exit_ = true;
      is_closed_ = false;
      break;
    case EndSign::Kind::log_closed: is_closed_ = true; break;
    case EndSign::Kind::summary: {
      const bool has_run_out = heap_.is_exhausted() || heap_.has_just_collapsed(when) || heap_.has_just_refused(when);
      return prove(has_run_out ? ExitReason::out_of_memory : ExitReason::clean);
    }
    case EndSign::Kind::out_of_memory: return prove(ExitReason::out_of_memory);
  }
  return std::nullopt;
}

std::optional<ExitReason> Ending::conclude(const Moment& when) {
  if (reason_) return std::nullopt;
  reason_ = proven_.value_or(likeliest_reason(when));
  return proven_ ? std::nullopt : reason_;
}

// In a shared log, nothing tells whose exit it is.
std::optional<ExitReason> Ending::prove(ExitReason reason) {
  if (reason_ || is_shared_) return std::nullopt;
  pauses_since_proof_ = 0;
  reason_ = proven_ = reason;
  return reason;
}

ExitReason Ending::likeliest_reason(const Moment& when) const {
  if (process_end_ == ExitReason::oom_killed) return ExitReason::oom_killed;
  if (heap_.is_exhausted()) return ExitReason::out_of_memory;
  if (is_closed_) return ExitReason::clean;
  if ((!logs_exit_ || has_unread_end_) && process_end_ != ExitReason::abrupt) return ExitReason::unknown;
  // With -XX:+ExitOnOutOfMemoryError, the JVM stops without a summary.
  return heap_.has_just_refused(when) ? ExitReason::out_of_memory : ExitReason::abrupt;
}

std::optional<ExitReason> new_exit(const EnumMap<ExitReason, std::int64_t>& before,
                                   const EnumMap<ExitReason, std::int64_t>& after) {
  for (const ExitReason reason : values_of<ExitReason>()) {
    if (after[reason] > before[reason]) return reason;
  }
  return std::nullopt;
}

}  // namespace gctail
