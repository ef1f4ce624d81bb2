#include "agent/fleet/jvm.h"

#include <algorithm>
#include <utility>

#include "agent/settings.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"

namespace gctail {

Jvm::Jvm(Roster& roster, JvmOrigin origin) : roster_(roster), origin_(std::move(origin)) { roster_.jvms.insert(this); }

Jvm::Jvm(Roster& roster, JvmRecord record) : Jvm(roster, std::move(record.origin)) {
  totals_ = std::move(record.totals);
  withheld_ = true;
  for (Capture& label : record.labels) labels_[label.name] = std::move(label.value);
  constexpr Opening kResume{.predates_agent = true};
  for (LogRecord& log : record.logs) logs_.push_back(open(std::move(log), kResume));
  if (record.safepoint_log) safepoint_log_ = open(std::move(*record.safepoint_log), kResume);
}

Jvm::~Jvm() {
  release_labels();
  roster_.jvms.erase(this);
  std::erase(roster_.runnable, this);
  roster_.has_unsaved_changes = true;
}

bool Jvm::configure(const config::Source& source, JvmOrigin origin, bool named) {
  release_labels();
  origin_ = std::move(origin);
  base_labels_ = labels_of(roster_.config, source, origin_);
  origin_.slot = std::clamp<std::int64_t>(origin_.slot, 1, kMaxQuantity);
  if (in_slot(base_labels_, origin_.slot)["jvm"] != labels_["jvm"]) origin_.slot = 1;  // it has been renamed
  while (roster_.labels_in_use.contains(labels_ = in_slot(base_labels_, origin_.slot))) ++origin_.slot;
  holds_labels_ = roster_.labels_in_use.insert(labels_).second;

  named_ = named && (origin_.slot == 1 || is_literal(origin_.source));
  configured_heap_max_ = source.heap_max;
  history_.assume_heap_max(source.heap_max);
  roster_.has_unsaved_changes = true;
  wake();
  return apply_buckets(roster_.config, totals_);
}

void Jvm::release_labels() {
  if (std::exchange(holds_labels_, false)) roster_.labels_in_use.erase(labels_);
}

std::unique_ptr<FollowedLog> Jvm::open(LogRecord record, Opening opening) {
  return std::make_unique<FollowedLog>(roster_, std::move(record), opening, [this] { wake(); });
}

void Jvm::append_log(LogRecord record, Opening opening, const std::optional<Identity>& identity) {
  if (logs_.empty()) {
    totals_.end_run(opening.start == tail::Start::from_start);
    history_.forget();
    if (identity) totals_.run.identity = *identity;
  }
  logs_.push_back(open(std::move(record), opening));
  missing_since_.reset();
  wake();
}

void Jvm::set_safepoint_log(const std::string& family, Opening opening) {
  if (safepoint_log_ ? safepoint_log_->family() == family : family.empty()) return;
  safepoint_log_ = family.empty() ? nullptr : open({.family = family}, opening);
  wake();
}

void Jvm::retire_logs() {
  while (!logs_.empty()) retire_first_log();
  safepoint_log_.reset();
}

void Jvm::retire_first_log() {
  const FollowedLog& log = *logs_.front();
  LogRecord saved = log.save();
  if (!saved.open_pause) saved.streams.clear();
  roster_.dormant[log.family()] = {.family = log.family(),
                                   .source = origin_.source,
                                   .modified = log.status().modified.value_or(0),
                                   .position = std::move(saved.position),
                                   .identity = totals_.run.identity,
                                   .streams = std::move(saved.streams)};
  logs_.pop_front();
}

void Jvm::wake() {
  if (!std::exchange(runnable_, true)) roster_.runnable.push_back(this);
}

void Jvm::take_turn(Nanos now) {
  runnable_ = false;
  if (read(now)) {
    wake();
    return;
  }
  withheld_ = false;
  if (!totals_.can_see_pauses() && !safepoint_log_ && !std::exchange(reported_blindness_, true)) {
    log::warn(kPausesNotLogged, {{"jvm", labels_["jvm"]}});
  }
}

bool Jvm::read(Nanos now) {
  if (!logs_.empty() && logs_.front()->poll(gc_destination(now))) return true;
  if (logs_.size() > 1) {
    logs_.front()->flush(gc_destination(now));
    retire_first_log();
    totals_.end_run(true);
    history_.forget();
    return true;
  }
  // Until ZGC's first cycle shows whether the GC log has pauses, there is no telling what its safepoints stand for.
  const Run& run = totals_.run;
  const bool undecided = run.identity.collector == Collector::zgc && !run.logs_pauses && !run.has_cycled;
  return safepoint_log_ && (!undecided || safepoint_log_->is_catching_up()) &&
         safepoint_log_->poll(safepoint_destination(now));
}

Destination Jvm::gc_destination(Nanos now) {
  return {totals_, history_, safepoint_log_ ? LogRole::gc_log : LogRole::only_log, now};
}

Destination Jvm::safepoint_destination(Nanos now) {
  const bool stands_in = totals_.run.has_cycled && !totals_.run.logs_pauses;
  return {totals_, history_, stands_in ? LogRole::safepoint_and_pauses : LogRole::safepoint_log, now};
}

void Jvm::check(Nanos now, bool thorough) {
  if (!logs_.empty()) logs_.front()->check(gc_destination(now), thorough);
  if (safepoint_log_) safepoint_log_->check(safepoint_destination(now), thorough);
  if (is_present()) {
    missing_since_.reset();
  } else if (!missing_since_) {
    missing_since_ = now;
  }
  wake();
}

void Jvm::flush(Nanos now) {
  if (!logs_.empty()) logs_.front()->flush(gc_destination(now));
  if (safepoint_log_) safepoint_log_->flush(safepoint_destination(now));
}

bool Jvm::is_catching_up() const {
  return std::ranges::any_of(logs_, &FollowedLog::is_catching_up) || withheld_ ||
         (safepoint_log_ && safepoint_log_->is_catching_up());
}

bool Jvm::is_polled() const { return !logs_.empty() && logs_.front()->is_polled(); }

bool Jvm::has_series() const {
  if (withheld_) return false;
  if (named_ || totals_.run.identity.format != Format::unknown) return true;
  if (logs_.empty()) return false;
  // One that cannot be read may be a GC log.
  const tail::FollowStatus& status = logs_.front()->status();
  return status.exists && !status.readable && !status.problem.empty();
}

bool Jvm::has_expired(Nanos now, bool stands_in) const {
  if ((named_ && !stands_in) || is_catching_up() || logs_.size() > 1) return false;
  const config::Discovery& limits = roster_.config.discovery;
  if (missing_since_) return now - *missing_since_ >= limits.deleted_grace.count();
  if (logs_.empty() || limits.idle_timeout == config::Duration::zero()) return false;
  const tail::FollowStatus& status = logs_.front()->status();
  return status.lag_bytes == 0 && status.modified &&
         system_clock().wall() - *status.modified >= limits.idle_timeout.count();
}

JvmView Jvm::view(Nanos now) const {
  SourceState source{.up = !logs_.empty() && logs_.front()->is_up()};
  for (const auto& log : logs_) source.lag += log->status().lag_bytes;

  const auto since = source.up ? logs_.front()->paused_since() : std::nullopt;
  const Nanos limit = roster_.config.metrics.pause_in_progress_limit.count();
  if (since && *since <= now && *since >= now - limit) source.pause_in_progress = now - *since;
  if (safepoint_log_) source.up &= safepoint_log_->is_up();
  return {.labels = &labels_, .totals = &totals_, .source = source, .configured_heap_max = configured_heap_max_};
}

JvmRecord Jvm::save() const {
  JvmRecord record{.origin = origin_, .totals = totals_};
  for (const auto& [name, value] : labels_) record.labels.push_back({name, value});
  for (const auto& log : logs_) record.logs.push_back(log->save());
  if (safepoint_log_) record.safepoint_log = safepoint_log_->save();
  return record;
}

}  // namespace gctail
