// Judges from inotify's events whether a log's writer lives. It needs no privilege, and no sight of the process.
//
// A JVM keeps its log open until it ends, however it ends. But a close is not always an end:
//
//   a rotation      closes one file and leaves an empty one, whether the JVM, a container runtime or logrotate does it
//   a visit         opens it and closes it at once, as touch and `echo >>` do
//   a shipper       may open the file for each write, and then its closes mean nothing
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "agent/watcher.h"
#include "tail/follow/follower.h"

namespace gctail {

class WriterWatch {
 public:
  // A JVM that rotates its log has the next file open within this time.
  static constexpr Nanos kRotationAllowance = 2 * kSecond;

  void note(const FileEvent& event, Nanos now);
  // Call this for each new file or new run, either of which explains a write after a close.
  void note_fresh_start() { reopenings_ -= reopenings_ > 0 ? 1 : 0; }
  void set_live_files(std::vector<int> watches) { live_files_ = std::move(watches); }
  void check(Nanos now);

  // Returns true if inotify has shown a write, and since then no close but those of visits.
  bool is_writing() const { return is_writing_; }
  // The closes of a writer that reopens the file mean nothing.
  bool would_notice_close() const { return reopenings_ == 0 && !has_lost_events_; }
  bool is_known_to_live() const { return has_written_ && would_notice_close(); }
  bool has_closed_since(Nanos time) const { return last_close_ >= time; }
  bool has_unjudged_close() const { return has_unjudged_close_; }
  // Returns when the writer closed the log for good. It says so only once, and only if that was at `by` or earlier.
  Optional<Nanos> take_end(const tail::FollowStatus& status, Nanos by, const Clock& clock);

 private:
  struct Close {
    Nanos at = 0;
    int watch = 0;
    std::string name;  // This is set instead if the file was closed before it could be watched.
    bool ends_visit = false;
  };
  // inotify does not say who has opened a file, or whether to write it. Only a close that follows soon tells.
  struct Visit {
    Nanos began = 0;
    int watch = 0;
    bool found_writer = false;
    bool has_written = false;
    bool has_touched = false;
  };

  void note_open(int watch, Nanos now);
  void note_write(int watch, Nanos now);
  void note_close(int watch, Nanos now);
  void add(Close close);

  std::vector<int> live_files_;
  std::vector<Close> closes_;  // These are the last few that no write to the same file has followed.
  Optional<Nanos> last_close_;
  std::optional<Visit> visit_;
  Nanos writing_since_ = 0;
  int reopenings_ = 0;
  bool is_writing_ = false;
  bool has_written_ = false;
  bool has_lost_events_ = false;  // inotify's queue has overflowed, and no write has been seen since.
  bool has_unjudged_close_ = false;
};

}  // namespace gctail
