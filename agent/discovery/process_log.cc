#include "agent/discovery/process_log.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "agent/disk/disk_workers.h"
#include "base/cursor.h"
#include "process/rights.h"
#include "tail/find/family_name.h"

namespace gctail {
namespace {

constexpr std::size_t kMaxOpenLogs = 32;

// OpenJ9 writes its ring as gc.log.001 or verbosegc.001.log, and JDK 8 as gc.log.3.current.
std::string family_name_of(std::string_view open_name, const process::JvmIdentity& jvm) {
  std::string name(tail::without_current(open_name));
  const std::size_t dot = name.rfind(".0");
  const std::string_view number = dot == std::string::npos ? "" : std::string_view(name).substr(dot + 1, 3);
  if (jvm.collector != Collector::j9 || number.size() != 3 || !std::ranges::all_of(number, is_digit)) return name;
  if (dot + 4 == name.size()) return name.substr(0, dot);
  return name[dot + 4] == '.' ? name.replace(dot + 1, 3, "%seq") : name;
}

// Returns null, with errno set, on failure.
std::shared_ptr<const HeldFolder> hold_folder(const Descriptor& root, const std::string& path,
                                              const process::Credentials& user) {
  Descriptor folder = process::open_folder_below(root, path, user);
  const auto info = folder ? folder.info() : std::nullopt;
  if (!info) return nullptr;
  const FolderRecord record{path, info->id.inode, info->id.born, info->id.device, user};
  return std::make_shared<const HeldFolder>(HeldFolder{record, std::move(folder)});
}

bool is_likely_log(const process::WrittenFile& file) {
  return file.is_standard_stream() || is_named_like_gc_log(file_name_of(file.path));
}

// This file belongs to the container runtime. It holds only what the container has printed.
void add_container_output(const std::string& path, OpenLogs& open_logs) {
  const Descriptor own_root(open("/", O_PATH | O_CLOEXEC));
  auto folder = hold_folder(own_root, real_path(parent_of(path)), {.reads_everything = true});
  if (!folder) {
    open_logs.problem = describe_errno("read the standard output in", path);
    return;
  }
  open_logs.logs.push_back({.folder = std::move(folder),
                            .name = std::string(file_name_of(path)),
                            .family = path,
                            .is_standard_stream = true});
}

}  // namespace

std::string ProcessLog::path_inside() const { return std::filesystem::path(folder->record.path) / name; }

tail::FollowOptions ProcessLog::confined(tail::FollowOptions options) const {
  options.may_read = folder->gate();
  return options;
}

OpenLogs find_open_logs(const process::Process& process, const process::JvmIdentity& jvm) {
  const auto user = process.credentials();
  const Descriptor root = process.root();
  auto written = user && root ? process.written_files() : std::nullopt;
  if (!written && errno != EACCES) return {.has_failed = true};
  if (!written) return {.problem = "cannot see its files: " + process::missing_rights(), .is_refused = true};

  OpenLogs found;
  std::ranges::stable_partition(*written, is_likely_log);
  for (const process::WrittenFile& file : *written) {
    DiskWorkers::note_progress();
    if (found.logs.size() == kMaxOpenLogs) {
      found.problem = fmt::format("it writes more than {} files, and some are not searched for a GC log", kMaxOpenLogs);
      break;
    }
    if (!file.info.is_linked) {
      if (is_named_like_gc_log(file_name_of(file.path))) found.problem = "it writes to " + file.path;
      continue;
    }
    const std::string name(file_name_of(file.path));
    ProcessLog log{.folder = hold_folder(root, parent_of(file.path), *user),
                   .name = family_name_of(name, jvm),
                   .is_standard_stream = file.is_standard_stream()};
    const auto info = log.folder ? info_of_entry(log.folder->descriptor.path() + '/' + name) : std::nullopt;
    if (!info || info->id != file.info.id || !user->may_read(*info)) {
      found.problem = fmt::format("will not read {}: the JVM's own user could not open it by that path", file.path);
      continue;
    }
    log.family = fmt::format("/proc/{}/root{}", process.pid(), log.path_inside());
    if (std::ranges::count(found.logs, log.family, &ProcessLog::family) == 0) found.logs.push_back(std::move(log));
  }
  if (!jvm.place.output_log.empty() && process.prints_to_pipe()) add_container_output(jvm.place.output_log, found);
  return found;
}

std::optional<ProcessLog> reopen_log(const std::string& family, const FolderRecord& folder) {
  for (const char* root : {"/proc/1/root", "/"}) {
    auto held = hold_folder(Descriptor(open(root, O_PATH | O_CLOEXEC)), folder.path, folder.user);
    if (!held || !held->record.is_same_as(folder)) continue;
    return ProcessLog{.folder = std::move(held), .name = std::string(file_name_of(family)), .family = family};
  }
  return std::nullopt;
}

bool is_named_like_gc_log(std::string_view file_name) {
  std::string words = fmt::format(" {} ", file_name);
  for (char& byte : words) byte = is_lower(to_lower(byte)) ? to_lower(byte) : ' ';
  return words.find(" gc ") != std::string::npos && words.find("safepoint") == std::string::npos;
}

}  // namespace gctail
