#include "agent/fleet/jvm.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "agent/discovery/naming.h"
#include "agent/events/incident_reporter.h"
#include "agent/settings.h"
#include "base/log.h"

namespace gctail {
namespace {

// A discovered log has this long, or this many lines, to show a GC line. After that it is cheaper to probe it now and
// then.
constexpr Nanos kProbation = 5 * kSecond;
constexpr std::int64_t kProbationLines = 50;

tail::FollowerState position_of(const FollowedLog& log) { return log.input().save().value_or(tail::FollowerState{}); }

}  // namespace

Jvm::Jvm(FleetRegistry& registry, JvmOrigin origin)
    : registry_(registry),
      origin_(part_, std::move(origin)),
      labels_(part_, {}),
      totals_(part_, {.created = registry.clock().wall()}) {
  if (registry.events != nullptr) incidents_ = report_incidents(*registry.events, *labels_, *totals_, registry.clock());
  totals_.edit().report_to(incidents_.get());
}

Jvm::Jvm(FleetRegistry& registry, JvmRecord record) : Jvm(registry, std::move(record.origin)) {
  totals_.edit() = std::move(record.totals);
  totals_.edit().report_to(incidents_.get());
  // A history that was cut short is read again from its start.
  const bool reads_again =
      !record.logs.empty() && record.logs.front().position && record.logs.front().position->history_pending;
  timeline_writer_.restore(reads_again ? "" : record.timeline.value_or(""), *totals_);
  withholds_series_ = true;
  for (Capture& label : record.labels) labels_.edit()[label.name] = std::move(label.value);
  const Opening resume{.predates_agent = true};
  if (was_found_as_process() || (record.process && registry.config().discovery.processes)) {
    process_ = std::make_unique<JvmProcess>(part_, record.process.value_or(ProcessRecord{}));
    awaits_process_ = true;
  }
  if (was_found_as_process()) {
    if (!record.logs.empty() && record.logs.back().folder) process_->closed_log = std::move(record.logs.back());
    if (record.safepoint_log && record.safepoint_log->folder)
      process_->closed_safepoint_log = std::move(record.safepoint_log);
    return;
  }
  defers_to_others_ = !tail::Pattern(origin_->source).is_literal();
  for (LogRecord& log : record.logs) logs_.push_back(open(std::move(log), resume, defers_to_others_));
  if (record.may_have_read_on && !logs_.empty()) earlier_gaps_ = totals_->lost[LossReason::rotation_gap];
  if (record.safepoint_log) safepoint_log_ = open(std::move(*record.safepoint_log), resume, false);
}

Jvm::~Jvm() {
  release_labels();
  if (runnable_) registry_.cancel_turn(*this);
  for (auto& log : logs_) drop(std::move(log));
  drop(std::move(safepoint_log_));
  registry_.shared_part().is_unsaved = true;  // The next save then notices that this JVM is gone.
}

bool Jvm::configure(const config::Source& source, JvmOrigin origin, SourceScope scope) {
  release_labels();
  base_labels_ = labels_of(registry_.config(), source, origin);
  const std::string& base_name = base_labels_["jvm"];
  const auto numbered_name = [&] { return origin.slot > 1 ? fmt::format("{}-{}", base_name, origin.slot) : base_name; };
  origin.slot = std::clamp<std::int64_t>(origin.slot, 1, kMaxQuantity);
  Labels& labels = labels_.edit();
  // A JVM that has been renamed gives up its number.
  if (!labels.empty() && numbered_name() != labels["jvm"]) origin.slot = 1;
  labels = base_labels_;
  for (labels["jvm"] = numbered_name(); !registry_.claim_labels(labels); labels["jvm"] = numbered_name()) ++origin.slot;
  holds_labels_ = true;

  is_named_by_source_ = scope == SourceScope::one_log || (scope < SourceScope::open_glob && origin.slot == 1);
  defers_to_others_ = scope != SourceScope::one_log && scope != SourceScope::process;
  for (const auto& log : logs_) registry_.read_files().open(log->family(), position_of(*log), defers_to_others_);
  origin_.edit() = std::move(origin);
  configured_heap_max_ = source.heap_max;
  timeline_writer_.assume_heap_max(source.heap_max);
  wake();
  return apply_buckets(registry_.config(), totals_.edit());
}

void Jvm::release_labels() {
  if (std::exchange(holds_labels_, false)) registry_.release_labels(*labels_);
}

std::unique_ptr<FollowedLog> Jvm::open(LogRecord record, const Opening& opening, bool defers_to_others) {
  registry_.read_files().open(record.family, starting_point(record.position, opening.start), defers_to_others);
  return std::make_unique<FollowedLog>(registry_, part_, std::move(record), opening, origin_->source,
                                       [this] { wake(); });
}

// Closes a log, if there is one, and keeps no record of it.
void Jvm::drop(std::unique_ptr<FollowedLog> log) {
  if (!log) return;
  registry_.read_files().close(log->family(), {});
  registry_.read_files().forget(log->family());
}

void Jvm::append_log(LogRecord record, const Opening& opening, const std::optional<Identity>& identity) {
  if (logs_.empty()) {
    totals_.edit().end_run(opening.start == tail::Start::from_start);
    timeline_writer_.forget();
    if (identity) totals_.edit().run.identity = *identity;
  }
  if (!logs_.empty()) logs_.front()->request_read();  // Its last lines must be read before it is closed.
  logs_.push_back(open(std::move(record), opening, defers_to_others_));
  missing_since_.reset();
  is_last_log_read_ = false;
  wake();
}

void Jvm::set_safepoint_log(const std::optional<std::string>& family, const Opening& opening) {
  if (!family || *family == (safepoint_log_ ? safepoint_log_->family() : "")) return;
  drop(std::move(safepoint_log_));
  if (!family->empty()) safepoint_log_ = open({.family = *family}, opening, false);
  wake();
}

void Jvm::retire_logs() {
  while (!logs_.empty()) retire_first_log();
  drop(std::move(safepoint_log_));
}

void Jvm::retire_first_log() {
  if (was_found_as_process()) {
    drop(std::move(logs_.front()));
    logs_.erase(logs_.begin());
    return;
  }
  const FollowedLog& log = *logs_.front();
  LogRecord saved = log.save();
  if (!saved.open_pause) saved.streams.clear();
  DormantLog dormant{.family = log.family(),
                     .source = origin_->source,
                     .modified = log.status().modified.value_or(0),
                     .position = std::move(saved.position),
                     .streams = std::move(saved.streams)};
  if (is_named_by_source_ || totals_->run.identity.format != Format::unknown) dormant.identity = totals_->run.identity;
  if (dormant.position && !dormant.position->streams.empty()) {
    const tail::FileMark& mark = dormant.position->streams.front().file;
    dormant.file = {.inode = mark.inode, .born = mark.born, .size = mark.offset};
  }
  registry_.put_dormant(dormant);
  earlier_gaps_.reset();
  logs_.erase(logs_.begin());
}

void Jvm::wake() {
  if (!std::exchange(runnable_, true)) registry_.queue_turn(*this);
}

void Jvm::take_turn(Nanos now) {
  runnable_ = false;
  const std::int64_t lines = totals_->lines;
  const bool was_catching_up = !logs_.empty() && logs_.front()->is_catching_up();
  ReadState state = read_gc_log(now);
  if (totals_->lines != lines && !was_catching_up) last_line_at_ = now;
  if (*may_have_read_on_ != may_read_on()) may_have_read_on_.edit() = may_read_on();
  // A log that has never had CPU times will have none for its last pause either.
  if (totals_->slow_pauses.awaits_cpu() && !totals_->cpu_real) totals_.edit().slow_pauses.settle();
  if (has_running_process() && (paused_since() || !totals_->slow_pauses.unjudged().empty()))
    registry_.has_pause_to_watch = true;
  if (state == ReadState::caught_up) {
    // The GC log may have changed again while it was read. The safepoint log goes first, or it might never have a turn.
    if (!logs_.empty() && logs_.front()->input().is_read_requested()) {
      wake();
    } else {
      conclude_if_ended(now, now - WriterWatch::kRotationAllowance);
    }
    part_.is_unsaved |= timeline_writer_.take_exits(*totals_);
    state = read_safepoint_log(now);
  }
  if (state == ReadState::has_more) return wake();
  if (state == ReadState::waiting) {
    // A log that is stuck cannot catch up, and its series must say that it is down.
    if (withholds_series_ && is_stuck()) withholds_series_ = false;
    return;
  }
  withholds_series_ = false;
  if (!totals_->can_see_pauses() && !safepoint_log_ && !std::exchange(reported_blindness_, true)) {
    log::warn(kPausesNotLogged, {{"jvm", name()}});
  }
}

ReadState Jvm::poll(FollowedLog& log, const Destination& destination) {
  using Holding = ReadFiles::Holding;
  const ReadState state = log.poll(destination);
  if (state == ReadState::waiting) return state;  // The worker may have claimed files that the position lacks.
  Holding holding = log.status().files.empty() ? Holding::nothing : Holding::streams;
  if (state == ReadState::has_more) holding = Holding::streams_and_claims;
  registry_.read_files().update(log.family(), position_of(log), holding);
  return state;
}

// An agent that was killed may have counted more than it had saved. If the file has gone, nothing can tell how much.
void Jvm::count_gap() {
  std::int64_t& gaps = totals_.edit().lost[LossReason::rotation_gap];
  gaps = saturating_add(gaps, 1);
  timeline_writer_.add(Loss{});
}

void Jvm::report_lost_end() {
  const FollowedLog& log = *logs_.front();
  if (!log.status().exists && !log.status().problem.empty()) return;  // It may still be there.
  const bool is_reported = std::exchange(earlier_gaps_, std::nullopt) != totals_->lost[LossReason::rotation_gap];
  if (is_reported || (log.status().exists && !log.status().misses_saved_file)) return;
  count_gap();
  log::warn("the agent was not shut down and this log has gone since; its last pauses may be lost",
            {{"jvm", name()}, {"path", log.family()}});
}

ReadState Jvm::read_gc_log(Nanos now) {
  if (logs_.empty()) return ReadState::caught_up;
  const ReadState state = poll(*logs_.front(), gc_destination(now));
  is_last_log_read_ |= state == ReadState::caught_up && logs_.size() == 1;
  if (state == ReadState::caught_up && earlier_gaps_) report_lost_end();
  if (state != ReadState::caught_up || logs_.size() == 1) return state;
  if (logs_.front()->input().is_read_requested()) return ReadState::has_more;
  logs_.front()->flush(gc_destination(now));
  // That the next log is the next run is only a guess, so it does not by itself prove an exit.
  conclude_if_ended(now, now);
  if (totals_->run.ending.looks_out_of_memory())
    totals_.edit().conclude_run(logs_.front()->status().modified.value_or(now));
  retire_first_log();
  totals_.edit().end_run(true);
  timeline_writer_.forget();
  return ReadState::has_more;
}

ReadState Jvm::read_safepoint_log(Nanos now) {
  if (!safepoint_log_) return ReadState::caught_up;
  // Until ZGC's first cycle shows whether the GC log has pauses, nothing tells what its safepoints stand for.
  const auto& run = totals_->run;
  const bool undecided = run.identity.collector == Collector::zgc && !run.logs_pauses && !run.has_cycled;
  if (undecided && !safepoint_log_->is_catching_up()) return ReadState::caught_up;
  const ReadState state = poll(*safepoint_log_, safepoint_destination(now));
  if (state != ReadState::caught_up) return state;
  if (safepoint_log_->input().is_read_requested()) wake();
  recent_evidence_ = {};
  return state;
}

Destination Jvm::gc_destination(Nanos now) {
  return {totals_, timeline_writer_,     recent_evidence_, safepoint_log_ ? LogRole::gc_log : LogRole::only_log,
          now,     has_running_process()};
}

Destination Jvm::safepoint_destination(Nanos now) {
  // The unread safepoints may go back to earlier runs, so what those runs showed counts too.
  const PauseEvidence evidence{.has_pause_lines = totals_->run.logs_pauses || recent_evidence_.has_pause_lines,
                               .has_cycled = totals_->run.has_cycled || recent_evidence_.has_cycled};
  return {totals_, timeline_writer_, recent_evidence_, evidence.role_of_safepoint_log(), now};
}

void Jvm::check(Nanos now, Rescan rescan) {
  if (!logs_.empty()) logs_.front()->check(gc_destination(now), rescan);
  if (safepoint_log_) safepoint_log_->check(safepoint_destination(now), rescan);
  judge_slow_pauses(now);
  part_.is_unsaved |= timeline_writer_.take_reasons(*totals_);
  missing_since_ = is_present() ? Optional<Nanos>() : missing_since_.value_or(now);
}

void Jvm::flush(Nanos now) {
  if (!logs_.empty()) logs_.front()->flush(gc_destination(now));
  if (safepoint_log_) safepoint_log_->flush(safepoint_destination(now));
  judge_slow_pauses(kMaxQuantity + now);
  if (!is_stuck()) conclude_if_ended(now, now);
  is_drained_ = std::ranges::all_of(logs_, [](const auto& log) { return log->status().lag_bytes == 0; });
  if (*may_have_read_on_ != may_read_on()) may_have_read_on_.edit() = may_read_on();
}

bool Jvm::is_stuck() const {
  return (!logs_.empty() && logs_.front()->input().is_stuck()) ||
         (safepoint_log_ && safepoint_log_->input().is_stuck());
}

bool Jvm::is_catching_up() const {
  if (is_stuck()) return false;
  return std::ranges::any_of(logs_, &FollowedLog::is_catching_up) || withholds_series_ || awaits_process_ ||
         (safepoint_log_ && safepoint_log_->is_catching_up());
}

bool Jvm::is_polled() const { return !logs_.empty() && logs_.front()->is_polled(); }

bool Jvm::has_series() const {
  if (withholds_series_ || awaits_process_) return false;
  if (is_named_by_source_ || was_found_as_process() || totals_->run.identity.format != Format::unknown) return true;
  if (logs_.empty()) return false;
  // A file that cannot be read may be a GC log, so it gets series that say that it is down.
  const tail::FollowStatus& status = logs_.front()->status();
  return status.exists && !status.readable && !status.problem.empty();
}

Vitality Jvm::vitality(Nanos now) const {
  if (is_named_by_source_ || is_catching_up() || is_stuck() || logs_.size() > 1) return Vitality::live;
  if (process_ && now - process_->record().ended_at.value_or(now) < kLongSilence) return Vitality::live;
  if (logs_.empty()) return Vitality::finished;
  const FollowedLog& log = *logs_.front();
  if (!is_last_log_read_) return Vitality::live;
  if (!has_series()) return Vitality::no_jvm;
  if (log.has_living_writer() || log.status().lag_bytes > 0) return Vitality::live;
  // A JVM that has shown nothing but history loses nothing if it is wrongly taken for finished.
  const auto is_empty = [](const Histogram& kind) { return kind.count() == 0; };
  if (!last_line_at_ && std::ranges::all_of(totals_->pauses.items, is_empty)) return Vitality::finished;
  // The file's own time is no guide, because it may come from another machine's clock.
  return now - last_line_at_.value_or(found_at_) >= kLongSilence ? Vitality::finished : Vitality::live;
}

bool Jvm::has_expired(Nanos now, bool is_replaced) const {
  if ((is_named_by_source_ && !is_replaced) || is_catching_up() || logs_.size() > 1) return false;
  const config::Discovery& limits = registry_.config().discovery;
  if (was_found_as_process()) {
    const auto ended_at = process_->record().ended_at;
    return ended_at && now - *std::max(ended_at, last_line_at_) >= limits.ended_grace.count();
  }
  if (missing_since_) return now - *missing_since_ >= limits.deleted_grace.count();
  if (logs_.empty()) return false;
  const tail::FollowStatus& status = logs_.front()->status();
  const bool has_had_its_chance = totals_->lines >= (now - found_at_ >= kProbation ? 1 : kProbationLines);
  if (!has_series() && has_had_its_chance && status.lag_bytes == 0) return true;
  if (limits.idle_timeout == config::Duration::zero()) return false;
  return status.lag_bytes == 0 && status.modified &&
         registry_.clock().wall() - *status.modified >= limits.idle_timeout.count();
}

JvmView Jvm::view(Nanos now) const {
  SourceState source{.up = !logs_.empty() && logs_.front()->is_up()};
  for (const auto& log : logs_) source.lag += log->status().lag_bytes;

  source.jvm_is_up = is_up();
  // Without a sign of life, a pause that never ends is more likely that of a JVM that was killed.
  const auto since = source.jvm_is_up == false ? std::nullopt : paused_since();
  const Nanos limit = registry_.config().metrics.pause_in_progress_limit.count();
  if (since && *since <= now && (*since >= now - limit || has_running_process()))
    source.pause_in_progress = now - *since;
  if (safepoint_log_) source.up &= safepoint_log_->is_up();
  JvmView view{.labels = &labels(), .totals = &totals(), .source = source, .configured_heap_max = configured_heap_max_};
  if (!process_) return view;
  view.process = &process_->state();
  if (!configured_heap_max_) view.configured_heap_max = process_->record().heap_max;
  return view;
}

JvmRecord Jvm::save() const {
  JvmRecord record{.origin = *origin_, .totals = *totals_, .may_have_read_on = may_read_on()};
  record.timeline = timeline_writer_.save();
  for (const auto& [name, value] : *labels_) record.labels.push_back({name, value});
  for (const auto& log : logs_) record.logs.push_back(log->save());
  if (safepoint_log_) record.safepoint_log = safepoint_log_->save();
  if (!process_) return record;
  record.process = process_->record();
  if (logs_.empty() && process_->closed_log) record.logs.push_back(*process_->closed_log);
  if (!safepoint_log_) record.safepoint_log = process_->closed_safepoint_log;
  return record;
}

}  // namespace gctail
