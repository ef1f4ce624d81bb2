// Looks at a file that a glob has matched before it is let in. A wrong admission is costly: it takes over a running
// JVM's series, or replays old pauses as new ones.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "agent/checkpoint/records.h"
#include "tail/follower.h"

namespace gctail {

// Reads ahead, counting nothing, for a GC line; with `only_new`, for one that is not history. Where there is none,
// `log.position` moves past what was read. A file that cannot be read passes, so that its trouble is reported.
bool has_gc_line(DormantLog& log, tail::Start start, bool only_new, std::size_t max_line_bytes);

// The files that have been read under any name, which tells a renamed or linked file from a new one.
class KnownFiles {
 public:
  enum class Status : std::uint8_t { unknown, finished, being_read };

  void add(const std::optional<tail::FollowerState>& position, bool is_open);
  Status status_of(const std::string& path) const;

 private:
  std::map<std::pair<std::uint64_t, Nanos>, Status> by_inode_and_birth_;
};

}  // namespace gctail
