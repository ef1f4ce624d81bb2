#include "agent/fleet/probe.h"

#include <algorithm>

#include "tail/posix.h"

namespace gctail {
namespace {

// Above the most history that a follower delivers, so that each look gets further.
constexpr int kProbeTurns = 512;
constexpr std::size_t kBytesPerProbeTurn = std::size_t{16} * 1024;

struct GcLineSpotter final : tail::FollowSink {
  void on_origin(const tail::Origin& origin) override { in_history = origin.history; }
  void on_line(std::string_view line) override {
    Discard discard;
    const bool is_gc_line = parser.parse(line, discard) != Outcome::foreign;
    saw_gc_line |= is_gc_line;
    saw_new_line |= !in_history;
    saw_new_gc_line |= is_gc_line && !in_history;
  }
  void on_dropped_line(std::string_view /*head*/) override {}
  void on_seam(bool /*bytes_lost*/) override {}
  void on_stream_end(std::size_t /*stream*/) override {}

  LogParser parser;
  bool in_history = false;
  bool saw_gc_line = false;
  bool saw_new_line = false;
  bool saw_new_gc_line = false;
};

}  // namespace

bool has_gc_line(DormantLog& log, tail::Start start, bool only_new, std::size_t max_line_bytes) {
  const tail::FollowOptions options{.max_line_bytes = max_line_bytes};
  tail::Follower follower =
      log.position ? tail::Follower(log.family, *log.position, options) : tail::Follower(log.family, start, options);
  log.position = follower.save();
  GcLineSpotter spotter;
  if (!log.streams.empty()) spotter.parser = log.streams.front().parser;

  bool more = true;
  for (int turn = 0; more && turn < kProbeTurns; ++turn) {
    more = follower.poll(kBytesPerProbeTurn, spotter);
    if (only_new ? spotter.saw_new_gc_line : spotter.saw_gc_line) return true;
  }
  if (!follower.status().problem.empty()) return true;
  // GC history that nothing follows yet is left unread: it will give the JVM's identity.
  if (spotter.saw_new_line || !spotter.saw_gc_line) log.position = follower.save();
  if (more) log.modified = 0;
  return false;
}

void KnownFiles::add(const std::optional<tail::FollowerState>& position, bool is_open) {
  if (!position) return;
  const auto note = [&](const tail::FileMark& mark, Status status) {
    // Without a birth time, a reused inode would pass for the old file.
    if (mark.born == 0) return;
    Status& known = by_inode_and_birth_[{mark.inode, mark.born}];
    known = std::max(known, status);
  };
  for (const tail::FileMark& mark : position->finished_files) note(mark, Status::finished);
  for (const tail::StreamState& stream : position->streams) {
    note(stream.file, is_open ? Status::being_read : Status::finished);
  }
}

KnownFiles::Status KnownFiles::status_of(const std::string& path) const {
  const auto info = tail::info_of(path);
  const auto found = info ? by_inode_and_birth_.find({info->id.inode, info->id.born}) : by_inode_and_birth_.end();
  return found == by_inode_and_birth_.end() ? Status::unknown : found->second;
}

}  // namespace gctail
