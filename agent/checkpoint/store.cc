#include "agent/checkpoint/store.h"

#include <fcntl.h>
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
constexpr std::string_view kDamagedFile = "checkpoint.jsonl.damaged";
constexpr Bytes kMaxFileSize = 256 * kMiB;

void require(bool succeeded, const char* step) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), step);
}

FileId id_of(const Descriptor& file) { return file.info().value_or(FileInfo{}).id; }

}  // namespace

Store::Store(std::string folder) : folder_(std::move(folder)) {
  try {
    lock();
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::operation_would_block) return;  // the first save reports it
    throw config::Error("the state folder " + printable(folder_) + " is in use by another gctail; give each its own");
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
  if (!locked_folder_ || (access(path_of(kFile).c_str(), F_OK) != 0 && errno == ENOENT)) return {};
  try {
    return decode(read());
  } catch (const std::runtime_error& error) {
    ++failures_;
    const bool kept = std::rename(path_of(kFile).c_str(), path_of(kDamagedFile).c_str()) == 0;
    log::error("cannot use the checkpoint; counters start again from 0",
               {{"file", path_of(kFile)}, {"cause", error.what()}, {"kept_as", path_of(kept ? kDamagedFile : kFile)}});
    return {};
  }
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
  lock();  // again, since the folder may have been missing or replaced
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
  require(std::rename(temporary.c_str(), path_of(kFile).c_str()) == 0, "renaming the file");
  require(fsync(locked_folder_.number()) == 0 || errno == EINVAL, "syncing the folder");
}

}  // namespace gctail::checkpoint
