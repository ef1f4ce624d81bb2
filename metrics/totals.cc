#include "metrics/totals.h"

#include <algorithm>

namespace gctail {

bool Totals::set_bounds(Bounds new_pause_bounds, Bounds new_stall_bounds) {
  const bool had_bounds = !stalls.counts.empty();
  const bool differ =
      !std::ranges::equal(pause_bounds, new_pause_bounds) || !std::ranges::equal(stall_bounds, new_stall_bounds);
  for (Histogram& histogram : pauses.items) {
    histogram.complete_native(pause_bounds);
    histogram.rebucket(pause_bounds, new_pause_bounds);
  }
  stalls.complete_native(stall_bounds);
  stalls.rebucket(stall_bounds, new_stall_bounds);
  pause_bounds.assign(new_pause_bounds.begin(), new_pause_bounds.end());
  stall_bounds.assign(new_stall_bounds.begin(), new_stall_bounds.end());
  return had_bounds && differ;
}

void Totals::end_run(bool counts_as_restart) {
  if (run.begun && counts_as_restart) restarts = saturating_add(restarts, 1);
  // An uptime means nothing in the next run, so it becomes a wall time.
  for (Moment& moment : last_full_gc.items) moment = {.time = time_of(moment)};
  for (Moment& moment : last_exit.items) moment = {.time = time_of(moment)};
  last_event = {.time = time_of(last_event)};
  run = {.identity = {.format = run.identity.format}};
}

void Totals::conclude_run(WallTime when) {
  if (const auto reason = run.ending.conclude({.time = when})) count_exit(*reason, {.time = when});
}

void Totals::count_exit(ExitReason reason, const Moment& when) {
  exits[reason] = saturating_add(exits[reason], 1);
  if (when.time || when.uptime) last_exit[reason] = when;
  if (incidents != nullptr) incidents->on_exit(reason, when);
}

Optional<Nanos> Totals::time_of(const Moment& moment) const {
  if (moment.time || !moment.uptime || !run.identity.start_time) return moment.time;
  return saturating_add(*run.identity.start_time, *moment.uptime);
}

bool Totals::can_see_pauses() const {
  // One collection gives fewer signs than this before the line of its pause.
  constexpr std::int64_t kEnoughSigns = 3;
  const bool must_have_paused =
      (run.identity.collector == Collector::zgc && run.has_cycled) || run.signs_of_pauses >= kEnoughSigns;
  return run.has_paused || !must_have_paused;
}

}  // namespace gctail
