#include "agent/fleet/writer_watch.h"

#include <algorithm>
#include <span>
#include <utility>

namespace gctail {
namespace {

// On a busy machine, the events of one touch or one close may reach the agent this far apart.
constexpr Nanos kLongestTouch = 2 * kSecond;
// This is short, because a JVM's end stays unseen if it follows within this time after a reader has opened the log.
constexpr Nanos kLongestVisit = 200 * kMillisecond;
constexpr Nanos kLongestRotation = 5 * kSecond;
constexpr std::size_t kMaxCloses = 8;
constexpr int kMaxReopenings = 1000;

}  // namespace

void WriterWatch::note(const FileEvent& event, Nanos now) {
  switch (event.change) {
    case FileChange::opened: return note_open(event.watch, now);
    case FileChange::closed_by_reader:
      if (visit_ && visit_->watch == event.watch && !visit_->has_touched) visit_.reset();
      break;
    case FileChange::written: return note_write(event.watch, now);
    case FileChange::closed_by_writer: return note_close(event.watch, now);
    case FileChange::attributes:
      if (event.name.empty() && visit_) visit_->has_touched = true;
      break;
    case FileChange::entry_closed:
      if (has_written_) add({.at = now, .name = std::string(event.name)});
      break;
    case FileChange::entries:
      std::erase_if(closes_, [&](const Close& close) { return close.watch == 0 && close.name == event.name; });
      break;
    case FileChange::unknown:
      closes_.clear();
      visit_.reset();
      has_written_ = is_writing_ = false;
      has_lost_events_ = true;
      break;
  }
}

// The agent itself may open the file just after a new JVM has, so the first of the two counts.
void WriterWatch::note_open(int watch, Nanos now) {
  if (visit_ && visit_->watch == watch && now - visit_->began < kLongestVisit) return;
  visit_ = {.began = now, .watch = watch, .found_writer = is_writing_};
}

void WriterWatch::note_write(int watch, Nanos now) {
  const auto was_by_this_writer = [watch](const Close& close) { return close.watch == watch && !close.ends_visit; };
  if (std::ranges::any_of(closes_, was_by_this_writer)) reopenings_ = std::min(reopenings_ + 1, kMaxReopenings);
  std::erase_if(closes_, [watch](const Close& close) { return close.watch == watch || close.watch == 0; });
  if (!std::exchange(is_writing_, true)) writing_since_ = now;
  has_written_ = true;
  has_lost_events_ = false;
  if (visit_) {
    visit_->has_written = true;
    visit_->has_touched = false;
  }
}

void WriterWatch::note_close(int watch, Nanos now) {
  // The folder has just reported the same close by name.
  if (!closes_.empty() && closes_.back().watch == 0 && now - closes_.back().at < kLongestTouch) closes_.pop_back();
  const auto visit = std::exchange(visit_, std::nullopt);
  if (visit && visit->watch == watch && now - visit->began < (visit->has_touched ? kLongestTouch : kLongestVisit)) {
    if (visit->has_touched || !visit->has_written) return;
    // If no writer was known before, the one that has just written may have been the JVM.
    if (visit->found_writer) return add({.at = now, .watch = watch, .ends_visit = true});
  }
  add({.at = now, .watch = watch});
  is_writing_ = false;
}

void WriterWatch::add(Close close) {
  last_close_ = close.at;
  has_unjudged_close_ = true;
  if (closes_.size() == kMaxCloses) closes_.erase(closes_.begin());
  closes_.push_back(std::move(close));
}

// A writer that has kept the file open for this long is no shipper.
void WriterWatch::check(Nanos now) {
  if (is_writing_ && now - writing_since_ >= kRotationAllowance) reopenings_ = 0;
}

Optional<Nanos> WriterWatch::take_end(const tail::FollowStatus& status, Nanos by, const Clock& clock) {
  if (last_close_ > by || !std::exchange(has_unjudged_close_, false) || reopenings_ > 0) return std::nullopt;
  const auto live_paths = std::span(status.files).subspan(status.reads_copy ? 1 : 0);
  std::vector<Nanos> times;
  bool has_writer_left = false;
  for (const Close& close : closes_) {
    const auto has_its_name = [&](const std::string& path) { return path.ends_with('/' + close.name); };
    const bool is_of_live_file = close.watch != 0 ? std::ranges::count(live_files_, close.watch) > 0
                                                  : std::ranges::any_of(live_paths, has_its_name);
    if (is_of_live_file) times.push_back(close.at);
    has_writer_left |= is_of_live_file && !close.ends_visit;
  }
  if (!has_writer_left) return std::nullopt;

  // If the live file became empty at about the time of the last close, then one close belongs to that rotation.
  const Nanos emptied_at = status.modified.value_or(0) - clock.wall() + clock.steady();
  const auto is_near_rotation = [&](Nanos time) { return std::abs(time - emptied_at) < kLongestRotation; };
  if (status.is_live_file_empty && is_near_rotation(times.back()) &&
      std::ranges::count_if(times, is_near_rotation) < 2) {
    return std::nullopt;
  }
  has_written_ = is_writing_ = false;
  return times.back();
}

}  // namespace gctail
