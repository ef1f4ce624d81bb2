// What has been seen in one file that a JVM writes, and how sure that makes it that the file is the JVM's GC log.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "agent/discovery/present_run.h"
#include "agent/discovery/process_log.h"
#include "tail/find/family.h"

namespace gctail {

// A log is presumed if it is named like one and still empty, or if its GC lines may be those of an earlier run. It is
// proven by a new GC line, and disproven if the JVM's counters show collections that it does not.
enum class LogEvidence : std::uint8_t { none, presumed, proven };

struct LogContent {
  bool has_collections = false;
  bool has_detail = false;
  bool has_safepoints = false;
  Collector collector = Collector::unknown;
};

class LogSample {
 public:
  // Reads the family's head and end the first time, and later what has been added to its `files`.
  void take(const ProcessLog& log, const std::vector<tail::FamilyFile>& files, const tail::FollowOptions& options,
            const PresentRun& run);
  void take_as_proven();

  LogEvidence evidence() const { return evidence_; }
  const LogContent& content() const { return content_; }
  // No line of the JVM's collector or of its safepoints came before this position.
  const std::optional<tail::FollowerState>& end_of_other_lines() const { return end_of_other_lines_; }

 private:
  struct Addition {
    LogContent content;
    bool has_skipped = false;
  };

  Addition read(const ProcessLog& log, tail::FollowOptions options, const PresentRun& run);

  LogEvidence evidence_ = LogEvidence::none;
  LogContent content_;
  std::int64_t bytes_ = -1;
  Optional<std::int64_t> collections_at_skip_;  // The JVM's counters showed this many when lines were last skipped.
  bool may_have_skipped_gc_lines_ = false;      // If so, `end_of_other_lines_` stays before them.
  std::optional<tail::FollowerState> end_;
  std::optional<tail::FollowerState> end_of_other_lines_;
};

}  // namespace gctail
