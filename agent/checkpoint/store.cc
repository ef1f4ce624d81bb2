#include "agent/checkpoint/store.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "agent/checkpoint/format.h"
#include "base/log.h"
#include "base/text.h"
#include "config/error.h"

namespace gctail::checkpoint {
namespace {

constexpr std::string_view kFile = "checkpoint.jsonl";
constexpr std::string_view kTemporaryFile = "checkpoint.jsonl.tmp";
constexpr Bytes kMaxFileSize = 256 * kMiB;
constexpr std::string_view kStartsAfresh = "cannot use the checkpoint; counters start again from 0";

void require(bool succeeded, const char* step) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), step);
}

FileId id_of(const Descriptor& file) { return file.info().value_or(FileInfo{}).id; }

}  // namespace

Store::Store(std::string folder) : folder_(std::move(folder)) {
  try {
    lock();
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::operation_would_block) return;  // The first save reports it.
    throw config::Error(
        fmt::format("the state folder {} is in use by another gctail; give each its own", printable(folder_)));
  }
}

// The folder itself is locked, which needs no write access and leaves nothing behind after a crash.
void Store::lock() {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) throw std::system_error(error, "creating the folder");
  Descriptor folder(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  require(static_cast<bool>(folder), "opening the folder");
  if (locked_folder_ && id_of(locked_folder_) == id_of(folder)) return;
  // Some network filesystems cannot lock a folder, and a checkpoint without a lock is better than none.
  require(flock(folder.number(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK, "another agent holds the folder");
  locked_folder_ = std::move(folder);
}

FleetRecord Store::load() {
  missed_folder_ = !locked_folder_;
  if (missed_folder_ || (access(path_of(kFile).c_str(), F_OK) != 0 && errno == ENOENT)) return {};
  try {
    Omissions omissions;
    FleetRecord fleet = decode(read(), omissions);
    if (!omissions.first_cause.empty()) {
      keep_as("kept", "cannot use a part of the checkpoint; the rest is restored", omissions.first_cause);
    }
    return fleet;
  } catch (const FromLaterRelease& error) {
    keep_as("kept", kStartsAfresh, error.what());
  } catch (const std::runtime_error& error) {
    keep_as("damaged", kStartsAfresh, error.what());
  }
  return {};
}

// The name is one that is not taken, because a file that was kept earlier may be the only copy of a later release's.
void Store::keep_as(std::string_view suffix, std::string_view message, std::string_view cause) {
  ++failures_;
  kept_path_ = fmt::format("{}.{}", path_of(kFile), suffix);
  for (int number = 2; info_of(kept_path_); ++number)
    kept_path_ = fmt::format("{}.{}.{}", path_of(kFile), suffix, number);
  log::error(message, {{"file", path_of(kFile)}, {"cause", cause}, {"kept_as", kept_path_}});
}

std::string Store::read() const {
  const Descriptor file = open_without_blocking(path_of(kFile));
  require(static_cast<bool>(file), "opening it");
  const Bytes size = file.info().value_or(FileInfo{}).size;
  if (size > kMaxFileSize) throw std::runtime_error("it is too large to be a checkpoint");
  std::string text(size, '\0');
  require(file.read_at(0, text) == size, "reading it");
  return text;
}

bool Store::save(std::string_view text) {
  try {
    write(text);
  } catch (const std::system_error& error) {
    ++failures_;
    if (std::exchange(last_failure_, error.what()) != error.what()) {
      log::error("cannot write the checkpoint; counting goes on, but a restart would set the counters back",
                 {{"folder", folder_}, {"cause", error.what()}});
    }
    return false;
  }
  if (!std::exchange(last_failure_, {}).empty()) log::info("the checkpoint is written again", {{"folder", folder_}});
  return true;
}

void Store::write(std::string_view text) {
  lock();  // The folder may have been missing at first, or replaced since.
  if (std::exchange(missed_folder_, false) && info_of(path_of(kFile))) {
    keep_as("kept", kStartsAfresh, "its folder could not be opened at start-up");
  }
  const std::string temporary = path_of(kTemporaryFile);
  unlink(temporary.c_str());
  const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  require(static_cast<bool>(file), "creating the file");
  while (!text.empty()) {
    const ssize_t written = ::write(file.number(), text.data(), text.size());
    require(written >= 0 || errno == EINTR, "writing the file");
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
  require(fsync(file.number()) == 0, "syncing the file");
  if (!kept_path_.empty()) {
    // With a link, a crash here still leaves a checkpoint to restore. Some filesystems have no links.
    const std::string old = path_of(kFile);
    const bool is_kept =
        link(old.c_str(), kept_path_.c_str()) == 0 || std::rename(old.c_str(), kept_path_.c_str()) == 0;
    require(is_kept || errno == ENOENT, "keeping the old file");
    kept_path_.clear();
  }
  require(std::rename(temporary.c_str(), path_of(kFile).c_str()) == 0, "renaming the file");
  require(fsync(locked_folder_.number()) == 0 || errno == EINVAL, "syncing the folder");
}

}  // namespace gctail::checkpoint
