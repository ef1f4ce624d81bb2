// Follows one log's family of files and delivers each line exactly once, through rotation, truncation and restarts.
//
// It is synchronous and knows nothing of inotify: a wake-up is only a hint, and the files hold the truth.
// docs/rotation.md describes what is followed and what can be lost.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/units.h"
#include "tail/follow/follow_sink.h"
#include "tail/follow/follower_state.h"

namespace gctail::tail {

struct FollowOptions {
  const Clock* clock = &system_clock();
  std::size_t max_line_bytes = std::size_t{64} * 1024;
  // How much of the most recent history is delivered.
  std::int64_t history_bytes = std::int64_t{4} << 20;
  // How long a file stays open after its successor took over, in case it grows; also how long an archive that cannot be
  // opened holds up the files after it.
  std::chrono::milliseconds linger = std::chrono::seconds(5);
  // How long a side stream, or a deleted file with no successor, stays open without growing.
  std::chrono::milliseconds idle_limit = std::chrono::minutes(15);
};

enum class Start : std::uint8_t {
  skip_history,  // what exists now is delivered as history: enough of it for identity and gauges
  from_start,    // the whole family, oldest first, counted
};

struct FollowStatus {
  bool readable = false;             // a file of the family is open and the last attempt had no error
  bool exists = false;               // some file of the family exists
  bool has_live_file = false;        // and is not an archive
  std::string problem;               // empty, or one sentence that names path and cause; absence is no problem
  std::int64_t lag_bytes = 0;        // on disk and not yet read
  std::optional<WallTime> modified;  // of the live file
  std::vector<std::string> files;    // those being read now
};

class Follower {
 public:
  // Opens what exists and fixes the history boundary at once, delivering nothing, so that save() is meaningful straight
  // away. A family that does not exist yet is counted from its first byte when it appears, whatever `start` says.
  Follower(std::string family_path, Start start, const FollowOptions& options);
  Follower(std::string family_path, const FollowerState& saved, const FollowOptions& options);
  Follower(Follower&& other) noexcept;
  Follower& operator=(Follower&& other) noexcept;
  ~Follower();

  // Never waits; reads about `budget` bytes at most. True where more is waiting. When nothing has changed it makes one
  // or two system calls: it lists the directory only after rescan(), or when it sees that the live name has changed.
  bool poll(std::size_t budget, FollowSink& sink);
  // A hint that entries of this family were created, moved or deleted, or that it is time to look again.
  void rescan();

  // The decoded text after the last whole line.
  std::string_view unfinished_line(std::size_t stream) const;
  const FollowStatus& status() const;
  // For inotify: the family's directories, or their nearest ancestors that exist, and the file if it is bind-mounted.
  std::vector<std::string> watch_paths() const;
  // May an inotify event with this name belong to the family?
  bool concerns(std::string_view file_name) const;
  // Matches exactly the lines delivered so far; only history that was partly delivered is delivered again.
  FollowerState save() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace gctail::tail
