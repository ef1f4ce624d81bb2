#include "metrics/fold.h"

#include <algorithm>

#include "metrics/old_capacity.h"

namespace gctail {
namespace {

void update(Total& gauge, Total value) {
  if (value) gauge = value;
}

bool has_counted_pause(const Totals& totals) {
  return std::ranges::any_of(totals.pauses.items, [](const Histogram& pauses) { return pauses.count() > 0; });
}

}  // namespace

void Fold::handle(const Pause& pause) {
  const Moment end = observe(pause.at, pause.stamped_at_start ? pause.duration : 0);
  ending().note(pause, totals_.run.identity, end);
  totals_.run.has_paused = true;
  totals_.run.logs_pauses |= !pause.from_safepoint;
  totals_.collections[pause.kind].add(pause.cause, counted(1));
  if (counting()) {
    const WallTime time = totals_.time_of(end).value_or(reading_.written_by.value_or(reading_.now));
    // Prometheus would take old pauses for new ones if the counters seemed to be younger than they are.
    if (totals_.created > time && !has_counted_pause(totals_)) totals_.created = saturating_add(time, -pause.duration);
    totals_.pauses[pause.kind].observe(totals_.pause_bounds, {pause.duration, time, pause.at.gc_id, pause.cause});
  }
  const bool can_ask = reading_.sees_process && reading_.freshness == Freshness::live;
  const auto read_at = can_ask ? Optional<Nanos>(reading_.now) : std::nullopt;
  if (counting()) totals_.slow_pauses.note(pause, totals_.run.workers_used, read_at);
  if (totals_.incidents != nullptr && counting()) totals_.incidents->on_pause(pause);
  add_to_window(totals_.longest_pause, end, pause.duration);
  if (pause.kind != PauseKind::full) return;

  const Trigger trigger = trigger_of(pause.cause);
  add(totals_.full_gcs[trigger], 1);
  // An alert reads this gauge, so history sets it only to a time that the log states, never to an estimate.
  if (counting() || stated_time(pause.at)) totals_.last_full_gc[trigger] = end;
}

HeapFlow::Step Fold::take(const Memory& memory) {
  totals_.run.begun = true;
  for (std::size_t area = 0; area < kCount<Area>; ++area) {
    const Usage& usage = memory.areas.items[area];
    Usage& gauges = totals_.run.memory.items[area];
    update(gauges.before, usage.before);
    update(gauges.after, usage.after);
    update(gauges.committed, usage.committed);
  }
  ending().note(memory, totals_.run.identity, totals_.last_event);
  const HeapFlow::Step step = flow_.advance(memory);
  add(totals_.allocated, step.allocated);
  add(totals_.promoted, step.promoted);
  if (step.live) {
    totals_.run.live = step.live;
    totals_.run.live_is_upper_bound = step.live_is_upper_bound;
    totals_.run.live_at = memory.at.time || memory.at.uptime ? moment_of(memory.at) : totals_.last_event;
  }
  infer_old_max(totals_.run);
  return step;
}

void Fold::handle(const Concurrent& work) {
  observe(work.at);
  if (work.ends_cycle) {
    totals_.run.has_cycled = true;
    ending().note_cycle(work, totals_.run.identity);
    totals_.cycles.add(work.cause, counted(1));
  }
  if (!work.duration) return;
  if (work.adds_to_total) add(totals_.concurrent_time, work.duration);
  // A cycle stands in for its phases only if the log has none, or their time would count twice.
  const bool is_cycle = is_whole_cycle(work.phase);
  if (is_cycle && totals_.run.logs_concurrent_phases) return;
  totals_.run.logs_concurrent_phases |= !is_cycle && !work.nested;
  (work.nested ? totals_.nested_concurrent_phase_time : totals_.concurrent_phase_time)
      .add(work.phase, counted(*work.duration));
}

void Fold::handle(const SubPhase& part) {
  (part.nested ? totals_.nested_pause_phase_time : totals_.pause_phase_time).add(part.phase, counted(part.duration));
}

void Fold::handle(const WorkerSummary& summary) {
  if (!summary.counts_items && summary.sum) totals_.worker_time.add(summary.phase, counted(*summary.sum));
}

void Fold::handle(const Workers& workers) {
  totals_.run.workers_used = workers.used;
  update(totals_.run.workers_available, workers.available);
}

void Fold::handle(const Regions& regions) {
  if (regions.area == Area::eden) note_sign_of_pause();
  totals_.run.regions_before[regions.area] = regions.before;
  totals_.run.regions_after[regions.area] = regions.after;
}

void Fold::handle(const Tenuring& tenuring) {
  totals_.run.tenuring_threshold = tenuring.threshold;
  update(totals_.run.desired_survivor, tenuring.desired_survivor);
  totals_.run.bytes_by_age = {};
}

void Fold::handle(const Age& age) {
  if (age.age < 1 || age.age > std::ssize(totals_.run.bytes_by_age)) return;
  totals_.run.logs_ages = true;
  totals_.run.bytes_by_age[age.age - 1] = age.bytes;
}

void Fold::handle(const Cpu& cpu) {
  // One flag, -XX:+PrintGCDetails, prints both the CPU times and the summary at exit.
  if (totals_.run.identity.format == Format::legacy) ending().note_exit_is_logged();
  totals_.slow_pauses.note(cpu);
  add(totals_.cpu_user, cpu.user);
  add(totals_.cpu_sys, cpu.sys);
  add(totals_.cpu_real, cpu.real);
}

void Fold::handle(const References& references) {
  add(totals_.references[references.type], references.count);
  add(totals_.reference_time[references.type], references.duration);
}

void Fold::handle(const Stall& stall) {
  observe(stall.at);
  if (counting() && stall.type == StallType::allocation) totals_.stalls.observe(totals_.stall_bounds, stall.duration);
}

void Fold::handle(const Safepoint& safepoint) {
  const Moment end = observe(safepoint.at);
  if (safepoint.for_gc) note_sign_of_pause();
  add(totals_.gc_safepoint_time, safepoint.for_gc ? safepoint.duration : 0);
  add(totals_.other_safepoint_time, safepoint.for_gc ? 0 : safepoint.duration);
  if (safepoint.reach) {
    totals_.logs_reach = true;
    add_to_window(totals_.longest_reach, end, *safepoint.reach);
  }
  if (safepoint.for_gc) return;
  add_to_window(totals_.longest_other_safepoint, end, safepoint.duration);
  if (safepoint.operation) {
    totals_.other_safepoint_time_by_operation.add(*safepoint.operation, counted(safepoint.duration));
  }
}

void Fold::handle(const Failure& failure) {
  add(totals_.failures[failure.type], 1);
  if (totals_.incidents != nullptr && counting()) totals_.incidents->on_failure(failure);
  ending().note(failure, totals_.run.identity);
}

void Fold::handle(const JvmStart& start) {
  Ending last = totals_.run.ending;
  // If the process still runs, this start is that of a second JVM on the same log.
  const bool lives_on = reading_.sees_process && reading_.freshness == Freshness::live && !last.has_process_ended();
  const bool ends_last_run =
      totals_.run.begun && !lives_on && !reading_.is_side_stream && !last.is_handed_over() && !last.is_shared();
  // The last run ended no later than this start. The uptime is the new run's, so only the time is passed on.
  const auto reason = ends_last_run ? last.conclude({.time = moment_of(start.at).time}) : std::nullopt;
  if (reason) record_exit(*reason, {});
  totals_.end_run(counting());
  // The JVM may have been idle for long before it died while the agent was down. An alert goes by the time of the exit,
  // so that is put at this start.
  if (reason && reading_.freshness == Freshness::backlog && reading_.written_by) {
    totals_.last_exit[*reason] = {.time = stated_time(start.at), .uptime = 0};
  }
  if (reading_.is_side_stream) totals_.run.ending = last;
  flow_.start_run();
  const Moment moment = observe(start.at);
  if (start.at.uptime) return;
  totals_.run.identity.start_time = moment.time;
}

void Fold::handle(const EndSign& sign) {
  const auto reason = ending().note(sign, moment_of(sign.at));
  if (!reason) return;
  record_exit(*reason, sign.at);
  if (reading_.is_side_stream) totals_.side_ending = {};
}

void Fold::handle(const JvmInfo& info) {
  Identity& identity = totals_.run.identity;
  if (info.format) identity.format = *info.format;
  if (info.collector) identity.collector = *info.collector;
  if (!info.version.empty()) identity.version.assign(info.version);
  // Another maximum is that of another JVM that writes the same log, and the live set must not be held against it.
  if (info.heap_max && identity.heap_max && info.heap_max != identity.heap_max) {
    totals_.run.live.reset();
    totals_.run.old_max.reset();
  }
  update(totals_.run.old_max, info.old_max);
  update(identity.heap_max, info.heap_max);
}

void Fold::handle(const Loss& loss) { add(totals_.lost[loss.reason], loss.count); }

Moment Fold::moment_of(const Stamp& at) const {
  Moment moment{.time = stated_time(at), .uptime = at.uptime};
  if (!moment.time && reading_.freshness == Freshness::live) moment.time = reading_.written_by;
  return moment;
}

void Fold::record_exit(ExitReason reason, const Stamp& at) {
  Moment when = moment_of(at);
  // An earlier JVM's uptime does not count from this run's start.
  if (reading_.is_side_stream && !when.time) when = {.time = reading_.written_by};
  if (!when.time && !when.uptime) when = totals_.last_event;
  if (counting()) return totals_.count_exit(reason, when);
  // An alert reads this gauge, so history sets it only to a time that the log states, never to an estimate.
  const Identity& jvm = totals_.run.identity;
  const bool is_dated = when.uptime && jvm.start_time && !jvm.start_estimated;
  if (stated_time(at) || is_dated) totals_.last_exit[reason] = when;
}

Moment Fold::observe(const Stamp& at, Nanos length) {
  totals_.run.begun = true;
  Moment moment{.time = stated_time(at), .uptime = at.uptime};
  if (moment.time) moment.time = *moment.time + length;
  if (moment.uptime) {
    moment.uptime = *moment.uptime + length;
    place_start(moment.time, *moment.uptime);
  }
  if (!moment.time && (reading_.freshness == Freshness::live || !moment.uptime)) moment.time = reading_.written_by;
  if (moment.time || moment.uptime) totals_.last_event = moment;
  return moment;
}

// A time with no zone can be hours out, so the file's modification time is the better guide if it is known.
Optional<Nanos> Fold::stated_time(const Stamp& at) const {
  return at.zone_unknown && reading_.written_by ? std::nullopt : at.time;
}

void Fold::place_start(Optional<Nanos> time, Nanos uptime) {
  Identity& identity = totals_.run.identity;
  if (identity.start_time && !identity.start_estimated) return;
  if (time) {
    identity.start_time = *time - uptime;
    identity.start_estimated = false;
    return;
  }
  if (!reading_.written_by) return;

  // The file's time minus a line's uptime is the latest that the JVM can have started, and is exact for the last line.
  // Corrections of under a second are left out, because a dashboard would show them as restarts.
  const Nanos latest = *reading_.written_by - uptime;
  const Nanos step = identity.start_time ? saturating_add(*identity.start_time, -latest) : 0;
  if (identity.start_time && step < kSecond) return;
  identity.start_time = latest;
  identity.start_estimated = true;
  if (reading_.freshness != Freshness::backlog) return;
  for (SlidingMax* window : {&totals_.longest_pause, &totals_.longest_reach, &totals_.longest_other_safepoint}) {
    window->move_back(step);
  }
}

void Fold::add_to_window(SlidingMax& window, const Moment& moment, Nanos value) const {
  if (reading_.freshness == Freshness::live) window.add(reading_.now, value);
  if (reading_.freshness == Freshness::backlog) {
    window.add(std::min(reading_.now, totals_.time_of(moment).value_or(reading_.now)), value);
  }
}

}  // namespace gctail
