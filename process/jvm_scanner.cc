#include "process/jvm_scanner.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "base/cursor.h"

namespace gctail::process {
namespace {

// No JVM runs with fewer. By the time that it has these, it has opened its logs.
constexpr std::int64_t kLeastThreads = 6;
// A program whose threads come and go is looked at less and less often. It may still load a JVM one day.
constexpr Nanos kLongestBackoff = kMinute;
// A process that is restored from a dump keeps its old id, so only a scan of all processes finds it.
constexpr Nanos kFullScanInterval = kMinute;
// If there are more new ids than this, it is quicker to scan all processes.
constexpr std::int64_t kMostNewIds = 200;

// Returns the number after `label` in a file of /proc, or 0.
std::int64_t number_in(const std::string& path, std::string_view label) {
  std::int64_t number = 0;
  for_each_line(path, [&](std::string_view line) {
    if (Cursor rest(line); rest.eat(label)) number = rest.integer().value_or(0);
    return number == 0;
  });
  return number;
}

}  // namespace

std::optional<JvmFiles> jvm_files_of(const Process& process) {
  JvmFiles files;
  const bool is_readable = for_each_line(process.entry("maps"), [&](std::string_view line) {
    const std::string_view path = line.substr(std::min(line.find('/'), line.size()));
    // A library that an upgrade has replaced has " (deleted)" after its name.
    if (path.find("/libj9vm") != std::string_view::npos) files.vm = Vm::openj9;
    if (path.find("/libjvm.so") != std::string_view::npos) files.library = path;
    if (path.find("/hsperfdata_") != std::string_view::npos && line.find(" rw-s ") != std::string_view::npos &&
        is_digit(path.back())) {
      files.perf_data = path;
    }
    return true;
  });
  if (is_readable || errno != EACCES) errno = 0;
  if (files.library.empty()) return std::nullopt;
  files.library = process.path_inside(files.library);
  files.perf_data = process.path_inside(files.perf_data);
  return files;
}

std::set<std::int64_t> JvmScanner::processes_to_count(Nanos now) {
  const std::int64_t earlier_id = std::exchange(last_id_, number_in("/proc/sys/kernel/ns_last_pid", ""));
  std::set<std::int64_t> pids;
  if (now >= next_full_scan_ || earlier_id == 0 || last_id_ < earlier_id || last_id_ - earlier_id > kMostNewIds) {
    next_full_scan_ = now + kFullScanInterval;
    list_directory("/proc", [&](std::string_view name) { pids.insert(Cursor(name).integer().value_or(0)); });
    std::erase_if(known_, [&](const auto& entry) { return !pids.contains(entry.first); });
  } else {
    for (const auto& [pid, known] : known_) {
      if (known.jvm || known.awaits_look) pids.insert(pid);
    }
    // The last scan may have come just before the owner of the earlier id showed in /proc.
    for (std::int64_t id = earlier_id; id <= last_id_; ++id) {
      pids.insert(number_in("/proc/" + std::to_string(id) + "/status", "Tgid:\t"));
    }
  }
  pids.erase(0);
  return pids;
}

std::vector<ScannedJvm> JvmScanner::scan(Nanos now, const MayLookAt& may_look_at) {
  const Descriptor proc(open("/proc", O_PATH | O_DIRECTORY | O_CLOEXEC));
  std::vector<ScannedJvm> jvms;
  for (const std::int64_t pid : processes_to_count(now)) {
    if (auto jvm = examine(proc, pid, now, may_look_at)) jvms.push_back(std::move(*jvm));
  }
  return jvms;
}

// Counts the process's threads, and reads its map if that is due. Returns the JVM, if it is one.
std::optional<ScannedJvm> JvmScanner::examine(const Descriptor& proc, std::int64_t pid, Nanos now,
                                              const MayLookAt& may_look_at) {
  struct stat tasks{};
  const bool exists = fstatat(proc.number(), (std::to_string(pid) + "/task").c_str(), &tasks, 0) == 0;
  const auto threads = static_cast<std::int64_t>(tasks.st_nlink) - 2;  // Each is a folder, beside "." and "..".
  if (!exists || threads < kLeastThreads) {
    known_.erase(pid);
    return std::nullopt;
  }
  Known& known = known_[pid];
  if (known.inode != tasks.st_ino) known = {.inode = tasks.st_ino};
  if (!known.jvm && known.threads != threads && now >= known.next_look && may_look_at(pid)) {
    known.threads = threads;
    look_at(pid, known, now);
  }
  known.awaits_look = known.threads != threads;
  return known.jvm;
}

void JvmScanner::look_at(std::int64_t pid, Known& known, Nanos now) {
  known.next_look = now + known.backoff;
  known.backoff = std::clamp(2 * known.backoff, kSecond, kLongestBackoff);
  const auto process = Process::open(pid);
  if (!process) return;
  auto files = jvm_files_of(*process);
  const bool is_hidden = !files && errno == EACCES && process->stat().value_or(TaskStat{}).name == "java";
  if (!files && !is_hidden) return;
  const std::int64_t owner = process->namespace_owner().value_or(0);
  const std::int64_t user = owner != 0 ? owner : process->credentials().value_or(Credentials{}).user;
  known.jvm = {process->key(), process->start_time(), user, std::move(files)};
}

}  // namespace gctail::process
