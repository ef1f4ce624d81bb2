#include "agent/fleet/jvm_process.h"

#include <utility>

namespace gctail {

void JvmProcess::attach(const JvmLook& look, Optional<std::int64_t> earlier_exits, std::function<void()> on_detach) {
  detach();
  on_detach_ = std::move(on_detach);
  if (record_->key != look.key()) {
    record_.edit() = {.key = look.key(),
                      .start_time = look.start_time,
                      .earlier_exits = earlier_exits,
                      .perf_totals = record_->perf_totals};
  }
  ProcessRecord& record = record_.edit();
  record.ended_at.reset();
  record.version = look.identity->version;
  record.collector = look.identity->collector;
  record.heap_max = look.identity->heap_max;
  state_ = {};
  strain_ = {};
  pause_began_.reset();
  show_record();
}

void JvmProcess::detach() {
  if (on_detach_) std::exchange(on_detach_, nullptr)();
  state_.is_suspended.reset();
  pause_began_.reset();
}

void JvmProcess::update(const JvmLook& look, bool has_log, Nanos now) {
  if (record_->has_log != has_log) record_.edit().has_log = has_log;
  const bool is_proven = look.search->has_proven_log();
  if (record_->has_proven_log != is_proven) record_.edit().has_proven_log = is_proven;
  if (!state_.is_suspended.value_or(false)) suspended_since_ = now;
  state_.is_suspended = look.is_suspended;
  state_.suspended_for = look.is_suspended ? now - suspended_since_ : 0;
  state_.problem = has_log ? "" : look.search->problem;
  if (look.perf && !has_log) add_counters(*look.perf);
  const bool relies_on_counters = look.perf && !(has_log && is_proven);
  const auto pause_began = relies_on_counters ? look.perf->pause_began : std::nullopt;
  if (std::exchange(pause_began_, pause_began) != pause_began) pause_seen_at_ = now;
  if (has_log && !look.has_ended) strain_.add(look);
  show_record();
}

void JvmProcess::note_end(Nanos now) {
  detach();
  record_.edit().ended_at = now;
  state_.heap_used = state_.heap_committed = std::nullopt;
  show_record();
}

// The totals go on through restarts, so they grow by what each reading adds to the last one of the same process.
void JvmProcess::add_counters(const process::PerfData& perf) {
  ProcessRecord record = *record_;
  bool has_grown = false;
  const auto add = [&](Total& total, Total& last, Total reading) {
    if (reading <= last) return;
    total = saturating_add(total.value_or(0), *reading - std::max<std::int64_t>(last.value_or(0), 0));
    last = reading;
    has_grown = true;
  };
  for (const PauseKind kind : values_of<PauseKind>()) {
    if (!perf.collections[kind]) continue;
    add(record.perf_totals.collections[kind], record.last_perf.collections[kind], perf.collections[kind]->count);
    add(record.perf_totals.gc_time[kind], record.last_perf.gc_time[kind], perf.collections[kind]->time);
  }
  add(record.perf_totals.safepoint_time, record.last_perf.safepoint_time, perf.safepoint_time);
  if (has_grown) record_.edit() = std::move(record);

  state_.heap_used = perf.heap_used;
  state_.heap_committed = perf.heap_committed;
  state_.shows_pauses = perf.collector != Collector::shenandoah;
}

void JvmProcess::show_record() {
  state_.pid = record_->key.pid;
  state_.has_log = record_->has_log;
  state_.version = record_->version;
  state_.collector = record_->collector;
  state_.start_time = record_->start_time;
  state_.perf = &record_->perf_totals;
}

}  // namespace gctail
