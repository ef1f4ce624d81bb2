// System calls on files and directories. Each retries after EINTR and leaves the cause of a failure in errno.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/units.h"

namespace gctail {

// Inodes are reused at once, birth times are not. Device numbers change between boots, so they are left out.
struct FileId {
  std::uint64_t inode = 0;
  WallTime born = 0;  // 0 where the filesystem does not say

  bool operator==(const FileId&) const = default;
};

enum class FileType : std::uint8_t { regular, directory, other };

struct FileInfo {
  FileId id;
  FileType type = FileType::other;
  std::int64_t size = 0;
  WallTime modified = 0;
  bool is_linked = true;  // false once it has no name
  bool is_mount = false;  // bind-mounted by itself

  bool operator==(const FileInfo&) const = default;
};

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return fd_ >= 0; }
  int number() const { return fd_; }
  std::optional<FileInfo> info() const;
  // These return the bytes read, or -1.
  std::int64_t read(std::span<char> buffer) const;
  std::int64_t read_at(std::int64_t offset, std::span<char> buffer) const;
  // The first offset from `offset` on that is not in a hole; `size` if there is none.
  std::int64_t skip_hole(std::int64_t offset, std::int64_t size) const;

 private:
  int fd_ = -1;
};

// Follows symbolic links.
std::optional<FileInfo> info_of(const std::string& path);
// Does not wait for the writer of a FIFO.
Descriptor open_without_blocking(const std::string& path);
// False if it cannot be listed.
bool list_directory(const std::string& path, const std::function<void(std::string_view name)>& visit);
// Where a chain of symbolic links leads, whether or not anything is there; `path` itself if it is no link.
std::string follow_links(std::string path);
// Without symbolic links; empty on error.
std::string real_path(const std::string& path);
// `path` or the nearest of its ancestors that is a directory.
std::string nearest_directory(std::string path);
std::string parent_of(std::string_view path);
// Does this errno only say that nothing is there?
bool means_absent(int error);
// "cannot open /var/log/gc.log: Permission denied"
std::string describe_errno(std::string_view action, std::string_view path);

}  // namespace gctail
