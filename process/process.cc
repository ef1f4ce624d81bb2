#include "process/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/capability.h>
#include <linux/nsfs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <memory>
#include <vector>

#include "base/clock.h"
#include "base/cursor.h"

namespace gctail::process {
namespace {

constexpr std::size_t kMaxDescriptors = 200'000;
constexpr std::size_t kMaxWrittenFiles = 1024;
constexpr uid_t kUnknownOwner = 65534;
constexpr std::size_t kMaxStatusBytes = std::size_t{16} * 1024;

Nanos from_ticks(std::int64_t ticks) {
  return std::min(ticks, kMaxQuantity / kSecond) * kSecond / sysconf(_SC_CLK_TCK);
}

// Returns the rest of the line that begins with `name`.
std::optional<Cursor> after_name(std::string_view text, std::string_view name) {
  for (Cursor lines(text); const auto line = lines.until('\n');) {
    Cursor cursor(*line);
    if (!cursor.eat(name) || (cursor.peek() != ' ' && cursor.peek() != '\t')) continue;
    cursor.skip_spaces();
    return cursor;
  }
  return std::nullopt;
}

std::vector<std::int64_t> numbers_after(std::string_view text, std::string_view name) {
  std::vector<std::int64_t> numbers;
  auto cursor = after_name(text, name);
  for (std::int64_t number = 0; cursor && cursor->read_integer(number); cursor->skip_spaces())
    numbers.push_back(number);
  return numbers;
}

std::string link_text(const std::string& path) {
  std::error_code error;
  return std::filesystem::read_symlink(path, error);
}

}  // namespace

std::optional<std::string> read_text(const Descriptor& file, std::size_t limit) {
  std::string text(limit, '\0');
  const std::int64_t size = file ? file.read_at(0, text) : -1;
  if (size < 0) return std::nullopt;
  text.resize(size);
  return text;
}

std::optional<std::string> read_text(const std::string& path, std::size_t limit) {
  return read_text(open_without_blocking(path), limit);
}

bool for_each_line(const std::string& path, const std::function<bool(std::string_view line)>& visit) {
  const auto close_file = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close_file)> file(std::fopen(path.c_str(), "re"));
  if (!file) return false;
  // The kernel escapes line breaks in paths, and two paths with all their escapes fit in this buffer.
  std::vector<char> buffer(std::size_t{40} * 1024);
  while (std::fgets(buffer.data(), static_cast<int>(buffer.size()), file.get()) != nullptr) {
    if (!visit(Cursor(buffer.data()).up_to('\n'))) break;
  }
  return true;
}

Optional<std::int64_t> number_after(std::string_view text, std::string_view name) {
  auto cursor = after_name(text, name);
  return cursor ? cursor->integer() : std::nullopt;
}

// The text is "PID (NAME) STATE ...". The name may hold spaces and brackets, and proc(5) numbers the fields from 1.
std::optional<TaskStat> parse_stat(std::string_view text) {
  const std::size_t open = text.find('(');
  const std::size_t close = text.rfind(") ");
  if (close == std::string_view::npos || open > close) return std::nullopt;
  TaskStat stat{.name = std::string(text.substr(open + 1, close - open - 1))};
  Cursor cursor(text.substr(close + 2));
  stat.state = cursor.peek();
  for (int field = 4; cursor.until(' '); ++field) {
    const std::int64_t value = Cursor(cursor.rest()).integer().value_or(0);
    if (field == 12) stat.major_faults = value;
    if (field == 22) stat.started = from_ticks(value);
  }
  return stat;
}

std::optional<Process> Process::open(std::int64_t pid) {
  static const std::string kBoot = read_text("/proc/sys/kernel/random/boot_id", 36).value_or("");
  Descriptor folder(::open(fmt::format("/proc/{}", pid).c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!folder) return std::nullopt;
  Process process(std::move(folder), {.pid = pid, .boot = kBoot});
  const auto stat = process.stat();
  if (!stat) return std::nullopt;
  process.key_.started = stat->started;
  return process;
}

WallTime Process::start_time() const {
  timespec since_boot{};
  clock_gettime(CLOCK_BOOTTIME, &since_boot);
  return system_clock().wall() - (since_boot.tv_sec * kSecond + since_boot.tv_nsec - key_.started);
}

std::string Process::entry(std::string_view name) const { return fmt::format("{}/{}", folder_.path(), name); }

std::optional<TaskStat> Process::stat() const {
  const auto text = read_text(entry("stat"));
  auto stat = text ? parse_stat(*text) : std::nullopt;
  if (stat && !stat->has_ended()) return stat;
  if (text || errno == ENOENT) errno = ESRCH;
  return std::nullopt;
}

std::optional<Credentials> Process::credentials() const {
  // Of the four ids on these two lines, the last is the one that the kernel checks files against.
  const std::string status = read_text(entry("status"), kMaxStatusBytes).value_or("");
  const std::vector<std::int64_t> users = numbers_after(status, "Uid:");
  const std::vector<std::int64_t> groups = numbers_after(status, "Gid:");
  const auto capabilities_text = after_name(status, "CapEff:");
  if (users.empty() || groups.empty() || !capabilities_text) return std::nullopt;

  Credentials credentials{.user = users.back(), .groups = numbers_after(status, "Groups:")};
  credentials.groups.push_back(groups.back());
  std::uint64_t capabilities = 0;
  std::from_chars(capabilities_text->data(), capabilities_text->data() + capabilities_text->left(), capabilities, 16);
  constexpr std::uint64_t kOverridesModes = 1U << CAP_DAC_OVERRIDE | 1U << CAP_DAC_READ_SEARCH;
  credentials.reads_everything = credentials.user == 0 && (capabilities & kOverridesModes) != 0;
  return credentials;
}

std::optional<std::int64_t> Process::namespace_owner() const {
  const std::string own = link_text("/proc/self/ns/user");
  std::optional<std::int64_t> owner;
  // Namespaces nest, and it is the outermost whose owner is a real user.
  for (Descriptor space = open_without_blocking(entry("ns/user")); space && link_text(space.path()) != own;
       space = Descriptor(ioctl(space.number(), NS_GET_PARENT))) {
    uid_t user = 0;
    // Linux before 4.11 does not tell. All such namespaces then count as one user, who is not root.
    owner = ioctl(space.number(), NS_GET_OWNER_UID, &user) == 0 ? user : kUnknownOwner;
  }
  return owner;
}

Descriptor Process::root() const { return Descriptor(::open(entry("root").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)); }

// The two differ for a process that has called chroot().
std::string Process::path_inside(std::string_view shown) const {
  const std::string root = link_text(entry("root"));
  if (root != "/" && shown.starts_with(root + '/')) shown.remove_prefix(root.size());
  return std::string(shown);
}

std::optional<std::vector<WrittenFile>> Process::written_files() const {
  const Descriptor folder(::open(entry("fd").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  std::vector<WrittenFile> files;
  std::size_t seen = 0;
  const auto visit = [&](std::string_view name) {
    if (++seen > kMaxDescriptors || files.size() == kMaxWrittenFiles) return;
    // The link's own mode shows how the file was opened. That rules out a broker's data files with one call each.
    struct stat link{};
    if (fstatat(folder.number(), std::string(name).c_str(), &link, AT_SYMLINK_NOFOLLOW) != 0) return;
    WrittenFile file{.descriptor = static_cast<int>(Cursor(name).integer().value_or(0))};
    if ((link.st_mode & S_IWUSR) == 0 || ((link.st_mode & S_IRUSR) != 0 && !file.is_standard_stream())) return;
    const std::string path = fmt::format("{}/{}", folder.path(), name);
    const auto info = info_of(path);
    if (!info || info->type != FileType::regular) return;
    file.path = path_inside(link_text(path));
    file.info = *info;
    files.push_back(std::move(file));
  };
  if (!folder || !list_directory(folder.path(), visit)) return std::nullopt;
  return files;
}

bool Process::prints_to_pipe() const { return link_text(entry("fd/1")).starts_with("pipe:"); }

}  // namespace gctail::process
