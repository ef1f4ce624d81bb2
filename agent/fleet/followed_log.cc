#include "agent/fleet/followed_log.h"

#include <algorithm>
#include <utility>

#include "base/log.h"

namespace gctail {
namespace {

// A JVM writes the last lines of a collection within microseconds, so after this long no more of them will come.
constexpr Nanos kQuiet = 250 * kMillisecond;
// Logs that inotify watches are also read on the timer, in case inotify has gone silent. At most this many are read in
// one tick.
constexpr std::size_t kWatchedReadsPerTick = 512;
// While inotify reports for a log, a rescan is only a safeguard, and costs ten times as much as a read.
constexpr int kChecksPerRescan = 10;
// If a writer closed the log longer ago than this, its end has been noted already.
constexpr Nanos kLongestStart = 10 * kSecond;

// The result changes with each pause and restart, and so tells one open pause from the next.
std::int64_t pause_serial(const Totals& totals) {
  std::int64_t serial = totals.restarts;
  for (const Histogram& histogram : totals.pauses.items) serial = saturating_add(serial, histogram.count());
  return serial;
}

}  // namespace

FollowedLog::FollowedLog(FleetRegistry& registry, CheckpointPart& part, LogRecord record, const Opening& opening,
                         const std::string& source, std::function<void()> wake)
    : Listener(registry.watcher()),
      registry_(registry),
      input_(record.family == kStandardInput
                 ? open_standard_input(registry.follow_options(source))
                 : open_file_input(registry, part,
                                   {.family = record.family,
                                    .resolved_family = opening.resolved_family,
                                    .position = starting_point(std::exchange(record.position, {}), opening.start),
                                    .options = registry.follow_options(source),
                                    .folder = opening.folder},
                                   wake)),
      record_(part, std::move(record)),
      wake_(std::move(wake)),
      catching_up_(opening.predates_agent && family() != kStandardInput) {
  if (record_->streams.empty()) {
    record_.edit().streams.emplace_back();
  } else {
    unflushed_since_ = 0;
    may_have_missed_close_ = catching_up_;
  }
}

bool FollowedLog::is_present() const {
  if (status().has_live_file || has_living_writer()) return true;
  // The live name is missing for a moment at each rotation.
  return status().exists && status().modified > registry_.clock().wall() - WriterWatch::kRotationAllowance;
}

ReadState FollowedLog::poll(const Destination& destination) {
  const std::int64_t restarts = destination.totals->restarts;
  Feeder feeder(record_, destination, freshness(),
                [&](Ending& ending, bool bytes_lost) { note_new_file(ending, bytes_lost, destination.now); });
  const ReadState state = input_->poll(feeder);
  if (destination.totals->restarts != restarts) writer_.note_fresh_start();
  if (feeder.was_fed()) {
    unflushed_since_ = destination.now;
    if (!catching_up_) may_have_missed_close_ = false;
    if (!std::exchange(announced_, true)) note_unannounced_read();
  }
  report_problem();
  if (state != ReadState::caught_up) return state;

  note_open_pause(destination);
  catching_up_ = false;
  auto watches = input_->take_watches();
  if (watches) writer_.set_live_files(std::move(watches->of_live_files));
  if (watches && watch(std::move(*watches))) {
    input_->rescan();
    input_->renew_watches();
  }
  return state;
}

void FollowedLog::note_new_file(Ending& ending, bool bytes_lost, Nanos now) {
  writer_.note_fresh_start();
  if (has_left_file_open(now)) ending.note_handover();
  // The next JVM may have written over the last one's exit summary while the agent was down.
  const bool leaves_saved_file = catching_up_ && !has_changed_files_;
  if (bytes_lost || (leaves_saved_file && status().misses_saved_file)) ending.note_unread_end();
  has_changed_files_ = true;
}

// Returns true if the writer of the last file has not closed it, although the log goes on in another.
bool FollowedLog::has_left_file_open(Nanos now) {
  if (catching_up_ || may_have_missed_close_ || is_polled()) return false;
  if (!writer_.has_closed_since(now - kLongestStart)) registry_.watcher().dispatch();  // The event may still be queued.
  // If inotify has not announced the new file, it would not have shown the close either.
  return announced_ && writer_.would_notice_close() && !writer_.has_closed_since(now - kLongestStart);
}

void FollowedLog::flush(const Destination& destination) {
  if (!std::exchange(unflushed_since_, std::nullopt)) return;
  Feeder(record_, destination, freshness()).flush(status().modified);
  note_open_pause(destination);
}

void FollowedLog::check(const Destination& destination, Rescan rescan) {
  if (!catching_up_ && unflushed_since_ && destination.now - *unflushed_since_ >= kQuiet) flush(destination);
  writer_.check(destination.now);
  const bool relies_on_timer =
      !is_watched() || !status().readable || unannounced_reads_ > 0 || writer_.has_unjudged_close();
  checks_until_rescan_ = relies_on_timer ? 0 : std::max(checks_until_rescan_ - 1, 0);
  const bool rescans = rescan == Rescan::now || (rescan == Rescan::if_due && checks_until_rescan_ == 0);
  if (rescans) checks_until_rescan_ = kChecksPerRescan;
  const std::size_t period = registry_.jvm_count() / kWatchedReadsPerTick + 1;
  if (++checks_ % period != 0 && !rescans && !relies_on_timer && !input_->is_stuck()) return;
  // A read that is under way may bring lines that inotify has announced, so it proves no silence.
  const bool is_reading = input_->is_read_requested() || input_->is_being_read();
  wake_();
  input_->request_read();
  if (rescans) input_->rescan();
  if (rescans && (!is_watched() || !status().readable)) input_->renew_watches();
  announced_ = (announced_ && is_reading) || !status().readable || !is_watched() || family() == kStandardInput;
}

void FollowedLog::on_change(const FileEvent& event) {
  writer_.note(event, registry_.clock().steady());
  if (event.change == FileChange::opened || event.change == FileChange::closed_by_reader) return;
  announced_ = true;
  unannounced_reads_ = 0;
  if (event.change == FileChange::written || event.change == FileChange::closed_by_writer) {
    input_->request_read();
  } else {
    input_->rescan();
    input_->renew_watches();
  }
  wake_();
}

void FollowedLog::note_unannounced_read() {
  if (unannounced_reads_ == kSilenceProof) return;
  input_->renew_watches();
  if (++unannounced_reads_ == kSilenceProof) {
    log::warn("inotify stays silent for this log; polling instead", {{"path", family()}});
  }
}

void FollowedLog::note_open_pause(const Destination& destination) {
  const auto in_pause = [&](const StreamRecord& stream) {
    return stream.number < tail::kMaxStreams && stream.parser.in_pause(input_->unfinished_line(stream.number));
  };
  if (std::ranges::none_of(record_->streams, in_pause)) {
    if (record_->open_pause) record_.edit().open_pause.reset();
    return;
  }
  const std::int64_t serial = pause_serial(*destination.totals);
  if (record_->open_pause && record_->open_pause->serial == serial) return;
  record_.edit().open_pause = {.serial = serial, .since = catching_up_ ? std::nullopt : std::optional(destination.now)};
}

std::optional<UnfinishedPause> FollowedLog::open_pause() const {
  if (!has_open_pause()) return std::nullopt;
  for (const StreamRecord& stream : record_->streams) {
    if (stream.number >= tail::kMaxStreams) continue;
    if (auto pause = stream.parser.open_pause(input_->unfinished_line(stream.number))) return pause;
  }
  return UnfinishedPause{};
}

void FollowedLog::report_problem() {
  const tail::FollowStatus& now = status();
  if (input_->is_being_read()) return;
  // The name is briefly missing at each rotation, so absence is worth a message only at first.
  if (std::exchange(is_first_report_, false) && !now.exists && now.problem.empty()) {
    log::info("waiting for the log to appear", {{"path", family()}});
  }
  if (now.problem == reported_problem_) return;
  reported_problem_ = now.problem;
  if (!now.problem.empty()) {
    log::warn(now.problem);
  } else if (now.readable) {
    log::info("the log can be read again", {{"path", family()}});
  }
}

}  // namespace gctail
