// Finds the JVMs among the processes in /proc.
//
// A JVM is a process that has loaded HotSpot's or OpenJ9's library, whatever it calls itself. Reading a process's map
// of libraries is slow, and a shell script may become a JVM at any time. So each scan only counts every process's
// threads, which takes one system call. It reads the map of a process that has enough of them, if their number has
// changed.
//
// Even that is too much for thousands of idle processes. The kernel numbers new threads and processes in one rising
// sequence, so most scans count only the JVMs, and the processes that own a new number or whose map is still to be
// read.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "process/process.h"

namespace gctail::process {

enum class Vm : std::uint8_t { hotspot, openj9 };

// The paths are those that the process sees.
struct JvmFiles {
  Vm vm = Vm::hotspot;
  std::string library;
  std::string perf_data;  // This is empty if the JVM shares no counters.
};

// Returns nothing if the process is no JVM. Then errno is EACCES if the agent may not look, and otherwise 0.
std::optional<JvmFiles> jvm_files_of(const Process& process);

struct ScannedJvm {
  ProcessKey key;
  WallTime start_time = 0;
  std::int64_t user = 0;  // For a process in a user namespace, this is whoever made that.
  std::optional<JvmFiles>
      files;  // This is empty for a process that is called "java" and that the agent may not look at.
};

class JvmScanner {
 public:
  using MayLookAt = std::function<bool(std::int64_t pid)>;

  // Returns every JVM that runs now. The map of a process may block, so it is read only if `may_look_at` agrees.
  std::vector<ScannedJvm> scan(Nanos now, const MayLookAt& may_look_at);

 private:
  struct Known {
    std::uint64_t inode = 0;  // A new process with the same id gets another.
    std::int64_t threads = 0;
    Nanos next_look = 0;
    Nanos backoff = 0;
    bool awaits_look = false;  // Its threads have changed since its map was read.
    std::optional<ScannedJvm> jvm;
  };

  std::set<std::int64_t> processes_to_count(Nanos now);
  std::optional<ScannedJvm> examine(const Descriptor& proc, std::int64_t pid, Nanos now, const MayLookAt& may_look_at);
  static void look_at(std::int64_t pid, Known& known, Nanos now);

  std::unordered_map<std::int64_t, Known> known_;  // This has only the processes with enough threads.
  std::int64_t last_id_ = 0;  // The kernel had given out this id last. It is 0 if the kernel does not say.
  Nanos next_full_scan_ = 0;
};

}  // namespace gctail::process
