// Finds a JVM's GC log among the files that it has open, whichever flag or command put it there. It goes by what the
// files hold, and runs on a disk worker.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "agent/discovery/log_sample.h"

namespace gctail {

// What the agent knows of a process before its first search.
struct SearchHints {
  bool counts_from_start = false;  // Otherwise what the first search finds is history.
  // The agent followed this log before it restarted. If it was proven, it is kept even if the JVM has a better one.
  std::optional<FolderRecord> known_folder;
  std::string known_family;
  bool was_proven = false;
};

class LogSearch {
 public:
  LogSearch(tail::FollowOptions options, SearchHints hints) : options_(std::move(options)), hints_(std::move(hints)) {}

  void run(const process::Process& process, const process::JvmIdentity& jvm, const PresentRun& run);
  void count_from_start() { hints_.counts_from_start = true; }

  // A proven GC log stays the same for as long as the JVM writes to any file of its family.
  std::optional<ProcessLog> gc_log;
  std::optional<ProcessLog> safepoint_log;
  std::string problem;      // This says why the last search could not look at a file.
  bool is_refused = false;  // The agent may not see which files are open.

  Collector logged_collector() const;
  bool has_proven_log() const { return is_proven_; }
  bool has_missed_gc_log() const { return has_missed_gc_log_; }

 private:
  struct Candidate {
    LogSample sample;
    std::optional<tail::FollowerState> start;  // This is set once the file shows a line of the JVM's.
  };

  void give_archives_the_gc_logs_name(std::vector<ProcessLog>& logs) const;
  void drop_gc_log_if_closed(const std::vector<ProcessLog>& logs);
  // Samples the log, and fills in its `files` and its `start`.
  void examine(ProcessLog& log, const PresentRun& run);
  tail::FollowerState first_line_of(const ProcessLog& log, const PresentRun& run) const;
  void choose_gc_log(const std::vector<ProcessLog>& logs);
  void choose_safepoint_log(const std::vector<ProcessLog>& logs);
  bool was_proven(const ProcessLog& log) const {
    return hints_.was_proven && log.is_same_as(hints_.known_folder, hints_.known_family);
  }
  const LogSample& sample_of(const ProcessLog& log) const { return candidates_.at(log.family).sample; }

  tail::FollowOptions options_;
  SearchHints hints_;
  Optional<WallTime> searched_at_;
  bool is_proven_ = false;
  bool has_missed_gc_log_ = false;
  std::map<std::string, Candidate> candidates_;  // The key is the family.
};

}  // namespace gctail
