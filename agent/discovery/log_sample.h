// What has been seen in one file that a JVM writes, and how sure that makes it that the file is the JVM's GC log.
#pragma once

#include <cstdint>
#include <optional>

#include "agent/discovery/present_run.h"
#include "agent/discovery/process_log.h"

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
  // Reads the family's head and end the first time, and later what has been added. Also fills in `log.files`.
  void take(ProcessLog& log, const tail::FollowOptions& options, const PresentRun& run);

  LogEvidence evidence() const { return evidence_; }
  const LogContent& content() const { return content_; }
  // No line of the JVM's collector or of its safepoints came before this position.
  const std::optional<tail::FollowerState>& end_of_other_lines() const { return end_of_other_lines_; }

 private:
  LogContent read(const ProcessLog& log, tail::FollowOptions options, const PresentRun& run);

  LogEvidence evidence_ = LogEvidence::none;
  LogContent content_;
  std::int64_t size_ = -1;
  Optional<std::int64_t> first_collections_;  // The JVM had had this many when the first sample was taken.
  std::optional<tail::FollowerState> end_;
  std::optional<tail::FollowerState> end_of_other_lines_;
};

}  // namespace gctail
