// Decides, for one scan, whether a matched file is to be opened and how much of it counts. A wrong admission is costly:
// it takes over a running JVM's series, or replays old pauses as new ones.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "agent/fleet/roster.h"
#include "tail/find/pattern.h"
#include "tail/follow/follower.h"

namespace gctail {

enum class Standing : std::uint8_t {
  fresh,     // it appeared while the source was watched, so all of it counts
  history,   // it was there before, and has not been read
  returned,  // it was known under another name, or has been out of sight
  dormant,   // it has been read, and has changed since
};

struct Candidate {
  DormantLog log;
  Standing standing = Standing::fresh;

  bool is_history() const { return standing == Standing::history || standing == Standing::returned; }
  tail::Start start() const { return is_history() ? tail::Start::skip_history : tail::Start::from_start; }
};

class Admission {
 public:
  Admission(Roster& roster, const SourceRecord& source, bool literal, bool skips_history)
      : roster_(roster), source_(source), literal_(literal), skips_history_(skips_history) {}

  // Nothing for a file that is open or unchanged, or is history and not `is_recent`.
  std::optional<Candidate> consider(const tail::Match& match, bool is_recent);
  // A file that was known before must show a new GC line, and one that `may_displace` a JVM must show any.
  // One that fails lies dormant until it changes.
  bool passes_probe(Candidate& candidate, bool may_displace);

 private:
  enum class Known : std::uint8_t { no, finished, being_read };
  using KnownFiles = std::map<std::pair<std::uint64_t, Nanos>, Known>;  // by inode and birth time

  std::optional<Standing> standing_of_unrecorded(const tail::Match& match);
  Known known_as(const std::string& path);
  void note_files(const std::optional<tail::FollowerState>& position, Known if_unfinished);
  void lay_dormant(DormantLog log);

  Roster& roster_;
  const SourceRecord& source_;
  bool literal_;
  bool skips_history_;
  std::optional<KnownFiles> known_files_;  // once needed
};

// The last write, where the filesystem keeps no birth time or the family has no file of its own name.
Nanos birth_of(const tail::Match& match);

}  // namespace gctail
