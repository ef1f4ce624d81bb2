#include "analysis/timeline_writer.h"

#include <algorithm>
#include <optional>

#include "analysis/thresholds.h"

namespace gctail {
namespace {

constexpr std::int64_t kTooManyAvoidable = threshold::avoidable_full_gcs + 1;
constexpr std::int64_t kRemembered = std::max({threshold::thrashing_full_gcs, kTooManyAvoidable, std::int64_t{2}});
static_assert(threshold::thrashing_full_gcs > 0 && kTooManyAvoidable > 0);

void remember(std::vector<Position>& latest, Position position) {
  latest.insert(latest.begin(), position);
  if (std::ssize(latest) > kRemembered) latest.pop_back();
}

// Tells whether the last `count` positions lie within `period`.
bool within(const std::vector<Position>& latest, std::int64_t count, Nanos period) {
  return std::ssize(latest) >= count && latest[0] - latest[count - 1] <= period;
}

// Collections for the code cache share the trigger, and are routine from JDK 20.
bool is_for_metaspace(std::optional<Cause> cause) {
  return cause && trigger_of(cause) == Trigger::metadata && !cause->name().starts_with("codecache");
}

bool is_for_humongous(std::optional<Cause> cause) {
  static const std::optional<Cause> humongous = Cause::named("g1_humongous_allocation");
  return cause == humongous;
}

std::optional<Sign> sign_of(FailureType type) {
  switch (type) {
    case FailureType::evacuation: return Sign::evacuation_failure;
    case FailureType::promotion: return Sign::promotion_failure;
    case FailureType::concurrent_mode: return Sign::concurrent_mode_failure;
    case FailureType::degenerated: return Sign::degenerated_cycle;
    case FailureType::overhead_limit:
    case FailureType::out_of_memory: return Sign::out_of_memory;
    case FailureType::evacuation_pinned: break;  // Pinned regions do not show a lack of memory.
  }
  return std::nullopt;
}

void increase(std::int64_t& sum, std::int64_t amount) { sum = saturating_add(sum, amount); }

}  // namespace

Nanos long_pause_limit(Collector collector) {
  // A critical pause is a long one, even if a user has set the two thresholds the other way round.
  return std::min(is_concurrent(collector) ? threshold::pause_low_latency : threshold::pause_warning,
                  threshold::pause_critical);
}

void TimelineWriter::forget() {
  timeline_ = Timeline(Timeline::Extent::recent);
  run_ = {};
}

void TimelineWriter::add(const JvmStart& start) {
  timeline_.start_run(start.at);
  run_ = {};
}

void TimelineWriter::add(const Pause& pause, const Identity& jvm) {
  const Position at = timeline_.place(pause);
  const auto note_if = [&](bool holds, Sign sign) {
    if (holds) timeline_.note(sign, at, pause.duration);
  };
  if (TimeSlot* slot = timeline_.slot_at(at)) {
    slot->longest_pause[pause.kind] = std::max({slot->longest_pause[pause.kind], pause.duration, Nanos{1}});
    increase(slot->pause_time, pause.duration);
  }
  note_if(true, Sign::pause);
  note_if(!pause.at.time && !pause.at.uptime, Sign::undated_pause);
  note_if(pause.duration > long_pause_limit(jvm.collector), Sign::long_pause);
  note_if(pause.kind != PauseKind::cycle, Sign::collection);
  note_if(pause.kind != PauseKind::cycle && is_for_humongous(pause.cause), Sign::humongous_gc);

  const bool full = pause.kind == PauseKind::full;
  // Parallel precedes the Full GC with a young pause of the same cause.
  if ((full || jvm.collector == Collector::g1) && is_for_metaspace(pause.cause)) {
    add_metaspace_gc(pause.at, at, pause.duration);
  }
  if (full && trigger_of(pause.cause) == Trigger::explicit_call) add_explicit_full_gc(at, pause.duration);
  if (full && trigger_of(pause.cause) == Trigger::pressure) {
    add_pressure_full_gc(pause, at, jvm);
  } else if (pause.kind != PauseKind::cycle) {
    run_.busy_full_gcs = 0;
  }
  run_.last_pause = at;
}

void TimelineWriter::add_pressure_full_gc(const Pause& pause, Position at, const Identity& jvm) {
  timeline_.note(Sign::pressure_full_gc, at, pause.duration);
  const bool avoids_full_gcs =
      jvm.collector == Collector::g1 || jvm.collector == Collector::cms || is_concurrent(jvm.collector);
  const bool degenerated = pause.failure == FailureType::degenerated;
  if (avoids_full_gcs && !degenerated) timeline_.note(Sign::unexpected_full_gc, at, pause.duration);

  remember(run_.pressure_full_gcs, at);
  const auto keeps = [&](double share, Optional<Bytes> size) {
    return size && pause.heap.after && static_cast<double>(*pause.heap.after) > share * static_cast<double>(*size);
  };
  // If the log states no maximum, the committed size stands in: a heap that stays this full would grow if it could.
  const bool split = heap_max(jvm) && has_split_heap(jvm.collector);
  const bool exhausted = keeps(split ? threshold::thrashing_split_heap_ratio : threshold::thrashing_ratio,
                               heap_max(jvm) ? heap_max(jvm) : pause.heap.committed);
  // Back-to-back Full GCs that free little also reveal a full old generation that is small beside the heap.
  const bool dated = pause.at.time || pause.at.uptime;
  const bool busy =
      dated && at - run_.last_pause < 2 * pause.duration && keeps(threshold::thrashing_ratio, pause.heap.before);
  run_.busy_full_gcs = busy ? run_.busy_full_gcs + 1 : 0;
  const bool frequent = within(run_.pressure_full_gcs, threshold::thrashing_full_gcs, threshold::thrashing_window);
  if ((exhausted && frequent) || run_.busy_full_gcs >= threshold::thrashing_full_gcs) {
    timeline_.note(Sign::thrashing, at, pause.duration);
  }
}

void TimelineWriter::add_explicit_full_gc(Position at, Nanos duration) {
  timeline_.note(Sign::explicit_full_gc, at, duration);
  remember(run_.explicit_full_gcs, at);
  const bool frequent = within(run_.explicit_full_gcs, kTooManyAvoidable, threshold::avoidable_window);
  // Without stamps, two calls that seem close together may be RMI's hourly ones.
  const bool dated = timeline_.axis().basis() != TimeBasis::none;
  const bool repeated = dated && within(run_.explicit_full_gcs, 2, threshold::explicit_repeat);
  if (frequent || repeated) timeline_.note(frequent ? Sign::frequent_explicit : Sign::repeated_explicit, at, duration);
}

void TimelineWriter::add_metaspace_gc(const Stamp& stamp, Position at, Nanos duration) {
  const Axis& axis = timeline_.axis();
  const bool early = stamp.uptime
                         ? *stamp.uptime < threshold::start_up
                         : !stamp.time || (axis.saw_run_start() && at - axis.run_begin() < threshold::start_up);
  if (early && ++run_.start_up_metaspace_gcs <= threshold::start_up_metaspace_gcs) return;
  timeline_.note(Sign::metaspace_gc, at, duration);
  remember(run_.metaspace_gcs, at);
  if (!within(run_.metaspace_gcs, kTooManyAvoidable, threshold::avoidable_window)) return;
  timeline_.note(Sign::frequent_metaspace, at, duration);
}

void TimelineWriter::add(const Memory& memory, const HeapFlow::Step& step, const Identity& jvm) {
  const Position at = timeline_.place(memory.at);
  TimeSlot* slot = timeline_.slot_at(at);
  if (slot == nullptr) return;
  const Usage& heap = memory.areas[Area::heap];
  slot->most_before = std::max(slot->most_before, heap.before.value_or(0));
  slot->committed = std::max(slot->committed, heap.committed.value_or(0));
  // A maximum that the heap has outgrown was wrong.
  if (const auto most = heap_max(jvm)) slot->heap_max = std::max({slot->heap_max, *most, slot->committed});
  if (heap.after && memory.scope != Scope::reading) {
    slot->least_after = least_reading(slot->least_after, std::max(*heap.after, kReadingOfZero));
    timeline_.note(Gauge::after_gc, at, *heap.after);
  }
  if (step.live) {
    slot->least_live = least_reading(slot->least_live, std::max(*step.live, kReadingOfZero));
    timeline_.note(Gauge::live, at, *step.live);
  }
  increase(slot->allocated, step.allocated.value_or(0));
  increase(slot->promoted, step.promoted.value_or(0));
}

void TimelineWriter::add(const Concurrent& work) {
  if (!work.ends_cycle) return;
  const Position at = timeline_.place(work.at);
  if (is_for_metaspace(work.cause)) add_metaspace_gc(work.at, at, 0);
}

void TimelineWriter::add(const Cpu& cpu) {
  TimeSlot* slot = timeline_.slot_at(timeline_.place(cpu.at));
  if (slot == nullptr) return;
  increase(slot->cpu_time, cpu.user + cpu.sys);
  increase(slot->real_time, cpu.real);
}

void TimelineWriter::add(const Stall& stall) {
  if (stall.type != StallType::allocation) return;
  const Position at = timeline_.place(stall.at);
  timeline_.note(Sign::stall, at, stall.duration);
  if (TimeSlot* slot = timeline_.slot_at(at)) {
    slot->longest_stall = std::max(slot->longest_stall, stall.duration);
    increase(slot->stall_time, stall.duration);
  }
}

void TimelineWriter::add(const Safepoint& safepoint) {
  const Position at = timeline_.place(safepoint.at);
  const Nanos reach = safepoint.reach.value_or(0);
  if (reach > threshold::safepoint_reach) timeline_.note(Sign::slow_reach, at, reach);
  if (!safepoint.for_gc && safepoint.duration > threshold::safepoint_non_gc) {
    timeline_.note(Sign::long_other_safepoint, at, safepoint.duration);
  }
}

void TimelineWriter::add(const Failure& failure) {
  if (const auto sign = sign_of(failure.type)) timeline_.note(*sign, timeline_.place(failure.at));
}

}  // namespace gctail
