// The part of Jvm that knows whether the JVM lives, and that joins its process to its logs.
#include <algorithm>
#include <numeric>
#include <utility>

#include "agent/fleet/jvm.h"
#include "base/log.h"

namespace gctail {
namespace {

constexpr Nanos kLongestWaitForCpuTimes = 50 * kMillisecond;
constexpr Nanos kLongestWaitForLook = 2 * kSecond;
constexpr Nanos kLongestWaitForLastLines = kSecond;
// The start of a process and the last write to a file are both known only to a tick of the kernel's clock.
constexpr Nanos kStartTimeSlack = 20 * kMillisecond;

bool is_same_log(const std::optional<LogRecord>& closed, const ProcessLog& log) {
  return closed && log.is_same_as(closed->folder, closed->family);
}

std::int64_t exit_count(const Totals& totals) {
  return std::accumulate(totals.exits.items.begin(), totals.exits.items.end(), std::int64_t{0}, saturating_add);
}

LogRecord record_of(const ProcessLog& log, bool as_history) {
  return {.family = log.family,
          .position = as_history ? tail::FollowerState{.boundary_pending = true} : log.start,
          .folder = log.folder->record};
}

}  // namespace

std::optional<bool> Jvm::is_up() const {
  if (has_running_process()) return true;
  // The exit is counted a moment later, once the log has been read to its end. One scrape should show both changes.
  if (awaits_conclusion()) return last_seen_running_ > registry_.clock().steady() - kLongestWaitForLastLines;
  if (totals_->run.ending.reason()) return false;
  if (process_ && process_->has_ended() && logs_.empty()) return false;
  if (!logs_.empty() && logs_.front()->is_writer_known_to_live() && totals_->run.begun) return true;
  return std::nullopt;
}

Optional<Nanos> Jvm::paused_since() const {
  if (process_ && (!process_->record().has_log || may_follow_an_old_log())) return process_->paused_since();
  if (logs_.empty() || !logs_.front()->is_up() || !logs_.front()->has_open_pause()) return std::nullopt;
  // A pause that was found in an old log is still going on if the process is. Its first line was the last write.
  const auto since = logs_.front()->paused_since();
  const auto last_write = logs_.front()->status().modified;
  const bool is_its_own =
      has_running_process() && process_->record().has_proven_log && last_write >= process_->record().start_time;
  return !since && is_its_own ? last_write : since;
}

// What a presumed log shows may be an earlier run's. A log that a path names is taken at the operator's word.
bool Jvm::may_follow_an_old_log() const {
  return was_found_as_process() && process_->record().has_log && !process_->record().has_proven_log;
}

void Jvm::judge_slow_pauses(Nanos now) {
  for (const SlowPauses& slow = totals_->slow_pauses; !slow.unjudged().empty();) {
    const SlowPause& pause = slow.unjudged().front();
    const Nanos end = pause.read_at.value_or(now);
    const auto strain =
        process_ && pause.read_at ? process_->strain().between(end - pause.duration, end) : std::nullopt;
    const bool may_get_more = !strain || (slow.awaits_cpu() && slow.unjudged().size() == 1);
    if (may_get_more && now - end < (strain ? kLongestWaitForCpuTimes : kLongestWaitForLook)) return;
    totals_.edit().slow_pauses.judge_first(strain);
  }
}

// A process that ends before it has logged a start leaves the run of the process before it in the totals.
bool Jvm::has_uncounted_exit() const {
  return process_ && process_->has_ended() && process_->record().earlier_exits == exit_count(*totals_);
}

bool Jvm::awaits_conclusion() const {
  return end_of_unread_run_ || (totals_->run.ending.has_process_ended() && !totals_->run.ending.reason());
}

void Jvm::note_process_end(ExitReason sign) {
  if (has_running_process()) last_seen_running_ = registry_.clock().steady();
  if (may_follow_an_old_log()) totals_.edit().run.ending.note_unread_end();
  process_->note_end(registry_.clock().steady());
  // The log may show the next run's start before the exit is counted, and the sign must go to the run before that. But
  // if the log has not been read yet, the next start that it shows may be this very process's.
  if (is_last_log_read_ && !totals_->run.ending.reason()) {
    totals_.edit().run.ending.note_process_end(sign);
  } else {
    end_of_unread_run_ = sign;
  }
  if (!logs_.empty()) logs_.front()->request_read();
  wake();
}

void Jvm::pass_on_process_end() {
  const auto sign = std::exchange(end_of_unread_run_, std::nullopt);
  if (sign) totals_.edit().run.ending.note_process_end(*sign);
}

void Jvm::conclude_if_ended(Nanos now, Nanos closed_by) {
  Optional<Nanos> ended_at = logs_.empty() ? std::nullopt : logs_.front()->take_writers_end(closed_by);
  // The process is the better witness. It may close its log and go on.
  if (has_running_process() || !totals_->run.begun) ended_at.reset();
  if (awaits_conclusion()) ended_at = process_ ? process_->record().ended_at.value_or(now) : now;
  if (end_of_unread_run_ && totals_->run.ending.reason() && has_uncounted_exit()) begin_unlogged_run();
  if (!ended_at || totals_->run.ending.reason()) return end_of_unread_run_.reset();

  if (!logs_.empty()) logs_.front()->flush(gc_destination(now));
  Totals& totals = totals_.edit();
  pass_on_process_end();
  if (logs_.empty()) totals.run.ending.note_unread_end();
  // No JVM exits in good order in the middle of a pause, whatever its flags log.
  if (!logs_.empty() && logs_.front()->has_open_pause()) totals.run.ending.note_exit_is_logged();
  totals.conclude_run(registry_.clock().wall() - (now - *ended_at));
  log::info("the JVM has ended", {{"jvm", name()}, {"reason", name_of(*totals.run.ending.reason())}});
}

void Jvm::attach(const JvmLook& look, std::function<void()> on_detach) {
  pass_on_process_end();
  has_new_process_ = process_ && process_->record().key != look.key();
  // The last process has ended while the agent was down. If its log is still there, that will say how.
  if (has_new_process_ && !process_->has_ended() && !process_->is_running() && was_found_as_process()) {
    totals_.edit().run.ending.note_process_end(ExitReason::unknown);
  }
  if (!process_) process_ = std::make_unique<JvmProcess>(part_, ProcessRecord{});
  // A process is still there for a moment after it has logged its exit.
  const bool is_its_own_run = totals_->run.identity.start_time >= look.start_time - kStartTimeSlack;
  const bool has_ended = (totals_->run.ending.reason() && !is_its_own_run) || awaits_conclusion();
  const std::int64_t earlier_exits = exit_count(*totals_) + (awaits_conclusion() ? 1 : 0);
  process_->attach(look, has_ended ? Optional<std::int64_t>(earlier_exits) : std::nullopt, std::move(on_detach));
  awaits_process_ = false;
}

void Jvm::follow(const ProcessLog* log, const std::optional<ProcessLog>& safepoint_log, bool as_history) {
  const bool goes_on = log != nullptr && (resume(*log) || follows(*log));
  if (!goes_on) {
    // The last process's log is read to its end first. Its exit must be counted while its run is still the present one.
    if (logs_.empty()) conclude_if_ended(registry_.clock().steady(), 0);
    if (awaits_conclusion() && !is_stuck()) return;
    close_process_logs();
    if (has_new_process_) {
      process_->closed_safepoint_log.reset();
      begin_unlogged_run();
    }
  }
  has_new_process_ = false;
  if (log == nullptr) return;

  const bool is_old = as_history || log->start.boundary_pending;
  const Opening opening{.start = tail::Start::skip_history, .predates_agent = is_old, .folder = log->folder};
  if (!goes_on) {
    // If a presumed log gives way, the safepoints go on from where they were, even if that log itself held them.
    if (safepoint_log && is_same_log(process_->closed_log, *safepoint_log)) {
      process_->closed_safepoint_log = process_->closed_log;
    }
    if (is_same_log(process_->closed_safepoint_log, *log)) process_->closed_safepoint_log.reset();
    process_->closed_log.reset();
    append_log(record_of(*log, as_history), opening, std::nullopt);
  }
  if (!safepoint_log || resume(*safepoint_log)) return;
  if (safepoint_log_ && safepoint_log->is_same_as(safepoint_log_->folder(), safepoint_log_->family())) return;
  drop(std::move(safepoint_log_));
  safepoint_log_ =
      open(record_of(*safepoint_log, as_history), {.predates_agent = is_old, .folder = safepoint_log->folder}, false);
  wake();
}

// Counts a restart that no log has shown.
void Jvm::begin_unlogged_run() {
  totals_.edit().run.begun = true;
  totals_.edit().end_run(true);
  timeline_writer_.forget();
}

bool Jvm::give_up_logs() {
  if (awaits_conclusion() && !is_stuck()) return false;
  retire_logs();
  process_->closed_log = process_->closed_safepoint_log = std::nullopt;
  return true;
}

void Jvm::report_unreachable_log() {
  count_gap();
  log::warn("this JVM ended while the agent was down, and its log is out of reach; its last pauses may be lost",
            {{"jvm", name()}});
}

void Jvm::close_process_logs() {
  if (!logs_.empty()) process_->closed_log = logs_.back()->save();
  if (safepoint_log_) process_->closed_safepoint_log = safepoint_log_->save();
  retire_logs();
  is_last_log_read_ = false;
}

bool Jvm::resume(const ProcessLog& log) {
  const bool is_gc_log = is_same_log(process_->closed_log, log);
  if (!is_gc_log && !is_same_log(process_->closed_safepoint_log, log)) return false;
  LogRecord record = *std::exchange(is_gc_log ? process_->closed_log : process_->closed_safepoint_log, std::nullopt);
  record.family = log.family;
  record.folder = log.folder->record;
  auto opened = open(std::move(record), {.predates_agent = true, .folder = log.folder}, false);
  if (is_gc_log) {
    logs_.push_back(std::move(opened));
    withholds_series_ = true;
    is_last_log_read_ = false;
  } else {
    safepoint_log_ = std::move(opened);
  }
  wake();
  return true;
}

bool Jvm::follows(const ProcessLog& log) const {
  if (logs_.empty()) return process_ && is_same_log(process_->closed_log, log);
  return log.is_same_as(logs_.back()->folder(), logs_.back()->family());
}

bool Jvm::reads(const std::string& family) const { return std::ranges::count(logs_, family, &FollowedLog::family) > 0; }

std::vector<LogRecord> Jvm::closed_logs() const {
  std::vector<LogRecord> logs;
  for (const auto& closed : {process_->closed_log, process_->closed_safepoint_log}) {
    if (closed) logs.push_back(*closed);
  }
  return logs;
}

}  // namespace gctail
