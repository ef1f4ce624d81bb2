// One writer's lines, through one file after another. It reads the file that it is given and notices when that file no
// longer holds what was read from it; choosing files is the Follower's job.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "tail/find/family.h"
#include "tail/follow/follow_sink.h"
#include "tail/follow/follower_state.h"
#include "tail/follow/log_file.h"
#include "tail/frame/framer.h"

namespace gctail::tail {

using SteadyClock = std::chrono::steady_clock;

// Small enough for the stack, and to stay in the cache between the copy and the parser.
inline constexpr std::size_t kReadBytes = std::size_t{64} * 1024;

class Stream {
 public:
  // It has no file until it is given one.
  Stream(StreamState state, std::size_t max_line_bytes);

  std::size_t number() const { return state_.number; }
  const StreamState& state() const { return state_; }
  const FileMark& mark() const { return state_.file; }
  const std::shared_ptr<LogFile>& file() const { return file_; }
  Framer& framer() { return framer_; }
  const Framer& framer() const { return framer_; }
  Origin origin() const { return {.stream = number(), .written_by = state_.modified}; }
  bool has_unread() const;
  std::int64_t unread_bytes() const;
  SteadyClock::duration idle_time() const { return SteadyClock::now() - last_growth_; }

  // Goes on at the mark in `file`, which is the marked file or a copy of it.
  void resume_in(std::shared_ptr<LogFile> file);
  // Goes on with another file from `mark`, and tells the sink of the seam.
  void move_to(std::shared_ptr<LogFile> file, const FileMark& mark, Role role, FollowSink& sink);
  void note_copy() { state_.copied = true; }
  void note_loss() { has_lost_ = true; }
  void close() { file_.reset(); }

  // Both close the file where it no longer holds the marked bytes, and then return false. `info` is fresh.
  bool update(const FileInfo& info);
  bool verify();
  // Returns the bytes read. The file is closed if it turns out to be truncated.
  std::size_t read(std::size_t limit, FollowSink& sink);

  // After a restore, the unfinished line has to be read again, perhaps from other files too.
  using FileFinder = std::function<std::shared_ptr<LogFile>(const FileMark&)>;
  bool needs_framing() const { return needs_framing_; }
  void restore_framing(const FileFinder& find);
  // For a mark that was not reached by this stream's own reading.
  void find_framing();

  StreamState save() const;

 private:
  void note_size();
  void explain_failed_read();
  bool has_gap_before(const LogFile& next, const FileMark& mark, Role role) const;
  bool continues_line(LogFile& next, const FileMark& mark) const;

  StreamState state_;  // its `framing` is stale once needs_framing_ is false
  Framer framer_;
  std::shared_ptr<LogFile> file_;
  SteadyClock::time_point last_growth_ = SteadyClock::now();
  bool needs_framing_ = true;
  bool is_at_gzip_end_ = false;
  bool has_lost_ = false;
  bool has_forgotten_line_ = false;  // unfinished at the checkpoint, and gone since
};

// The encoding that the first bytes from `start` show; UTF-8 if they show none.
Encoding encoding_of(LogFile& file, std::int64_t start);

}  // namespace gctail::tail
