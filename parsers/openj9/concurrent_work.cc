#include "parsers/openj9/concurrent_work.h"

#include <algorithm>

namespace gctail::openj9 {
namespace {

Phase cycle_phase() { return Phase::find_or_other("concurrent cycle"); }
Phase mark_phase() { return Phase::find_or_other("concurrent mark"); }

// Returns nothing if the time falls, as local time can.
Optional<Nanos> elapsed(Optional<Nanos> from, Optional<Nanos> to) {
  if (!from || !to || *from < 0 || *to < *from) return std::nullopt;
  return std::min(*to - *from, kMaxQuantity);
}

}  // namespace

void ConcurrentWork::kick_off(const Stamp& at, EventSink& sink) {
  kicked_off_ = true;
  cycle_began_ = at.time;
  start_cycle(at, sink);
}

void ConcurrentWork::end_with(const Stop& stop, const Stamp& at, EventSink& sink) {
  if (!stop.global || !(kicked_off_ || stop.finishes_cycle)) return;
  end_cycle(stop.finishes_cycle ? Progress::finished : Progress::aborted, stop.began, at, sink);
}

void ConcurrentWork::abort(Stop& stop, const Stamp& at, EventSink& sink) {
  stop.overtakes_cycle = true;
  end_cycle(Progress::aborted, stop.began, at, sink);
}

void ConcurrentWork::start_cycle(const Stamp& at, EventSink& sink) {
  sink.on(Concurrent{.at = at, .phase = cycle_phase(), .progress = Progress::started});
}

void ConcurrentWork::end_cycle(Progress progress, Optional<Nanos> until, const Stamp& at, EventSink& sink) {
  const auto duration = elapsed(cycle_began_, until);
  sink.on(Concurrent{.at = at,
                     .phase = cycle_phase(),
                     .progress = progress,
                     .duration = duration,
                     .ends_cycle = true,
                     .adds_to_total = duration.has_value()});
  kicked_off_ = false;
  cycle_began_.reset();
}

void ConcurrentWork::open_report(std::string_view type) {
  report_ = type == "scavenge" ? Phase::find_or_other("concurrent scavenge") : mark_phase();
}

void ConcurrentWork::report_duration(Nanos duration, const Stamp& at, EventSink& sink) {
  if (!report_) return;
  // After a kickoff, this work is part of the cycle's own time, and must not be added twice.
  sink.on(Concurrent{.at = at,
                     .phase = *report_,
                     .duration = duration,
                     .adds_to_total = !kicked_off_,
                     .nested = kicked_off_ && *report_ == mark_phase()});
  increment_began_.reset();
}

void ConcurrentWork::close_report(const Stamp& at, EventSink& sink) {
  if (!report_) return;
  if (const auto duration = elapsed(increment_began_, at.time)) report_duration(*duration, at, sink);
  report_.reset();
}

}  // namespace gctail::openj9
