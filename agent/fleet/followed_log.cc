#include "agent/fleet/followed_log.h"

#include <algorithm>
#include <utility>

#include "agent/fleet/naming.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"

namespace gctail {
namespace {

constexpr std::size_t kBytesPerTurn = std::size_t{512} * 1024;  // about a third of a millisecond
// A JVM writes the lines that close a collection within microseconds of each other.
constexpr Nanos kQuiet = 250 * kMillisecond;
// The live name is missing for a moment at each rotation.
constexpr Nanos kRotationAllowance = 2 * kSecond;

std::int64_t pause_serial(const Totals& totals) {
  std::int64_t serial = totals.restarts;
  for (const Histogram& histogram : totals.pauses.items) serial = saturating_add(serial, histogram.count());
  return serial;
}

}  // namespace

FollowedLog::FollowedLog(Roster& roster, LogRecord record, Opening opening, std::function<void()> wake)
    : Listener(roster.watcher),
      roster_(roster),
      family_(std::move(record.family)),
      resolved_family_(resolved_path(family_)),
      input_(open_input(family_, record.position, opening.start, roster.config.limits.max_line_bytes)),
      streams_(std::move(record.streams)),
      open_pause_(record.open_pause),
      wake_(std::move(wake)),
      catching_up_(opening.predates_agent && family_ != kStandardInput) {
  if (streams_.empty()) {
    streams_.emplace_back();
  } else {
    unflushed_since_ = 0;
  }
  roster_.open_families.insert({family_, resolved_family_});
  roster_.has_unsaved_changes = true;
}

FollowedLog::~FollowedLog() {
  for (const std::string& name : {family_, resolved_family_}) {
    roster_.open_families.erase(roster_.open_families.find(name));
  }
  roster_.has_unsaved_changes = true;
}

bool FollowedLog::is_present() const {
  if (status().has_live_file || has_living_writer_) return true;
  return status().exists && status().modified > system_clock().wall() - kRotationAllowance;
}

bool FollowedLog::poll(const Destination& destination) {
  Feeder feeder(streams_, destination, freshness());
  const bool more = input_->poll(kBytesPerTurn, feeder);
  if (feeder.was_fed()) {
    roster_.has_unsaved_changes = true;
    unflushed_since_ = destination.now;
    if (!std::exchange(announced_, true)) note_unannounced_read();
  }
  report_problem();
  if (more) return true;

  note_open_pause(destination);
  catching_up_ = false;
  return renew_watches();
}

void FollowedLog::flush(const Destination& destination) {
  if (!std::exchange(unflushed_since_, std::nullopt)) return;
  Feeder(streams_, destination, freshness()).flush(status().modified);
  note_open_pause(destination);
  roster_.has_unsaved_changes = true;
}

void FollowedLog::check(const Destination& destination, bool thorough) {
  if (!catching_up_ && unflushed_since_ && destination.now - *unflushed_since_ >= kQuiet) flush(destination);
  if (thorough) input_->rescan();
  watches_are_stale_ |= thorough && (!is_watched() || !status().readable);
  announced_ = !status().readable || !is_watched() || family_ == kStandardInput;
}

void FollowedLog::on_change(Change change) {
  announced_ = true;
  unannounced_reads_ = 0;
  if (change == Change::entries) {
    input_->rescan();
    watches_are_stale_ = true;
  } else {
    has_living_writer_ = change == Change::written;
  }
  wake_();
}

bool FollowedLog::renew_watches() {
  if (!std::exchange(watches_are_stale_, false) && watched_files_ == status().files) return false;
  watched_files_ = status().files;
  if (!watch(input_->watch_paths())) return false;
  input_->rescan();
  return true;
}

void FollowedLog::note_unannounced_read() {
  if (unannounced_reads_ == kSilenceProof) return;
  watches_are_stale_ = true;
  if (++unannounced_reads_ == kSilenceProof) {
    log::warn("inotify stays silent for this log; polling instead", {{"path", family_}});
  }
}

void FollowedLog::note_open_pause(const Destination& destination) {
  const auto in_pause = [&](const StreamRecord& stream) {
    return stream.number < tail::kMaxStreams && stream.parser.in_pause(input_->unfinished_line(stream.number));
  };
  if (std::ranges::none_of(streams_, in_pause)) {
    open_pause_.reset();
    return;
  }
  const std::int64_t serial = pause_serial(destination.totals);
  if (open_pause_ && open_pause_->serial == serial) return;
  open_pause_ = {.serial = serial, .since = catching_up_ ? std::nullopt : std::optional(destination.now)};
  roster_.has_unsaved_changes = true;
}

void FollowedLog::report_problem() {
  const tail::FollowStatus& now = status();
  // The name is briefly missing at each rotation, so absence is worth a message only at first.
  if (std::exchange(is_first_report_, false) && !now.exists && now.problem.empty()) {
    log::info("waiting for the log to appear", {{"path", family_}});
  }
  if (now.problem == reported_problem_) return;
  reported_problem_ = now.problem;
  if (!now.problem.empty()) {
    log::warn(now.problem);
  } else if (now.readable) {
    log::info("the log can be read again", {{"path", family_}});
  }
}

}  // namespace gctail
