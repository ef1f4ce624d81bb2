// Delivers a bounded sample of what was written before a family was first followed: the heads of the files, where the
// JVM says what it is, and the most recent lines, which set the gauges and the parser's state.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "tail/find/family.h"
#include "tail/follow/follower.h"
#include "tail/follow/ledger.h"
#include "tail/follow/stream.h"

namespace gctail::tail {

class History {
 public:
  static constexpr std::int64_t kHeadBytes = std::int64_t{32} * 1024;
  static constexpr std::size_t kMaxArchives = 64;

  // `live` is stream 0, if there is one. The sample ends at its mark, and leaves any half line in its Framer.
  History(const std::vector<Member>& members, const Ledger& finished, const Stream* live, const FollowOptions& options);

  bool is_done() const { return parts_.empty(); }
  std::int64_t unread_bytes() const;
  // Returns the bytes read.
  std::size_t read(std::size_t limit, Stream* live, FollowSink& sink);

 private:
  struct Part {
    std::string path;
    FileId id;
    std::shared_ptr<LogFile> file;  // opened when its turn comes
    std::int64_t text_start = 0;
    std::int64_t offset = 0;
    std::int64_t end = 0;
    bool reaches_end = false;  // of its file, so that the next part follows without a gap
    bool is_live = false;
    bool is_started = false;
  };

  void add(const Part& whole, std::int64_t recent_bytes);
  static std::string_view read_part(Part& part, Stream* live, std::span<char> buffer);
  void start(Part& part, Framer& framer, FollowSink& sink);

  std::deque<Part> parts_;
  Framer own_framer_;  // for a family with no live file
  bool has_delivered_ = false;
  bool has_skipped_ = false;
};

}  // namespace gctail::tail
