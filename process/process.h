// What /proc says of one process. The object holds the process's folder open, so once that process has gone every read
// fails, even if another process has been given its id. Any call may block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "process/credentials.h"

namespace gctail::process {

// Tells a process from every other that this machine has ever run.
struct ProcessKey {
  std::int64_t pid = 0;
  Nanos started = 0;  // This counts from the boot.
  std::string boot;

  bool operator==(const ProcessKey&) const = default;

  void fields(auto& archive) {
    archive("pid", pid);
    archive("started", started);
    archive("boot", boot);
  }
};

// The file "stat" of a process or of a thread.
struct TaskStat {
  std::string name;
  char state = '?';
  std::int64_t major_faults = 0;
  Nanos started = 0;

  bool has_ended() const { return state == 'Z' || state == 'X'; }
  bool is_stopped() const { return state == 'T' || state == 't'; }
};
std::optional<TaskStat> parse_stat(std::string_view text);

// A regular file that the process has open for writing alone, as a JVM has its logs, or as a standard stream.
struct WrittenFile {
  int descriptor = 0;
  std::string path;  // This is the path that the process sees. That of a deleted file ends in " (deleted)".
  FileInfo info;

  bool is_standard_stream() const { return descriptor == 1 || descriptor == 2; }
};

class Process {
 public:
  static std::optional<Process> open(std::int64_t pid);

  const ProcessKey& key() const { return key_; }
  std::int64_t pid() const { return key_.pid; }
  WallTime start_time() const;
  // Returns the path of an entry of its folder, such as "maps".
  std::string entry(std::string_view name) const;
  // Returns nothing once the process has ended. If that is not the cause, errno says what is, and otherwise it is
  // ESRCH.
  std::optional<TaskStat> stat() const;
  std::optional<Credentials> credentials() const;
  // Whoever makes a user namespace gets many user ids, and can mount anything there. Returns that user, or nothing if
  // the process is in the agent's own namespace.
  std::optional<std::int64_t> namespace_owner() const;
  // Returns the folder that the process sees as "/". It takes the right to trace the process.
  Descriptor root() const;
  // Makes a path that /proc shows for one of the process's files into the path that the process sees.
  std::string path_inside(std::string_view shown) const;
  // Returns nothing, and sets errno, if the agent may not list its descriptors.
  std::optional<std::vector<WrittenFile>> written_files() const;
  // Returns true if its standard output is a pipe, as a container's is.
  bool prints_to_pipe() const;

 private:
  Process(Descriptor folder, ProcessKey key) : folder_(std::move(folder)), key_(std::move(key)) {}

  Descriptor folder_;
  ProcessKey key_;
};

// Returns the first `limit` bytes of a file that has no size, as those in /proc and /sys have none.
std::optional<std::string> read_text(const Descriptor& file, std::size_t limit = 4096);
std::optional<std::string> read_text(const std::string& path, std::size_t limit = 4096);
// Calls `visit` for each line, until it returns false. Returns false, and sets errno, if the file cannot be opened.
bool for_each_line(const std::string& path, const std::function<bool(std::string_view line)>& visit);
// Returns the number that follows `name` at the start of a line, as in "oom_kill 3".
Optional<std::int64_t> number_after(std::string_view text, std::string_view name);

}  // namespace gctail::process
