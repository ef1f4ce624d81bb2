// The files that a JVM has open and that may be its logs. Any call here may block.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agent/held_folder.h"
#include "process/jvm_identity.h"
#include "tail/follow/follower.h"

namespace gctail {

struct ProcessLog {
  std::shared_ptr<const HeldFolder> folder;
  std::string name;    // This is the name of the family within the folder.
  std::string family;  // This is the path by which an operator can reach it, such as /proc/123/root/logs/gc.log.
  bool is_standard_stream = false;  // It is standard output or standard error.
  std::vector<FileId> files;        // These are the family's newest files, and for the GC log also those of any other.
  tail::FollowerState start;        // Counting begins here.

  std::string path_inside() const;
  // Returns the path that a Follower takes, and the options that keep it to what the process's user may read.
  std::string held_path() const { return folder->path_of(family); }
  tail::FollowOptions confined(tail::FollowOptions options) const;
  // Returns true if an earlier record of a log, by its folder and its family, is of this one.
  bool is_same_as(const std::optional<FolderRecord>& its_folder, const std::string& its_family) const {
    return its_folder && its_folder->is_same_as(folder->record) && its_family.ends_with('/' + name);
  }
};

struct OpenLogs {
  std::vector<ProcessLog> logs;
  std::string problem;      // This says why a file could not be looked at.
  bool is_refused = false;  // The agent may not see which files are open, so it cannot tell whether there is a log.
  bool has_failed = false;  // The process has just ended, or the agent is short of descriptors or memory.
};

OpenLogs find_open_logs(const process::Process& process, const process::JvmIdentity& jvm);

// Finds the log of a process that has ended. That works if its folder lies in the machine's root or the agent's own.
std::optional<ProcessLog> reopen_log(const std::string& family, const FolderRecord& folder);

// Returns true for a name such as gc.log or kafkaServer-gc.log, in which "gc" is a word and "safepoint" is not.
bool is_named_like_gc_log(std::string_view file_name);

}  // namespace gctail
