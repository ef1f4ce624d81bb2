// An open regular file, read by offset. If it is gzip, offsets and sizes are those of the text inside.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/files.h"

namespace gctail::tail {

// Thrown rather than returned: a failed read that passed for different content would have a file counted twice.
// It does not leave the Follower.
class ReadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class LogFile {
 public:
  // Null on failure, with errno set; ENOENT also where `path` no longer names the file `id`.
  // Like all that reads, it may throw ReadError.
  static std::shared_ptr<LogFile> open(const std::string& path, FileId id);

  LogFile(Descriptor descriptor, const FileInfo& info, std::string path);
  ~LogFile();

  // Its last known name.
  const std::string& path() const { return path_; }
  void set_path(const std::string& path) { path_ = path; }
  // As of the last refresh.
  const FileInfo& info() const { return info_; }
  std::optional<FileInfo> current_info() const { return descriptor_.info(); }
  void refresh();
  // Did NFS drop the handle? Then it has to be opened again.
  bool is_stale() const { return is_stale_; }
  void refresh_from(const FileInfo& info) { info_ = info; }

  bool is_gzip() const { return gzip_ != nullptr; }
  // For gzip, what its trailer says: right for one member of under 4 GiB.
  std::int64_t size() const;
  // Did gzip data end early or make no sense?
  bool is_damaged() const;

  // Short only at the end. In gzip it is cheap to go forwards, or a little way back.
  std::string_view read(std::int64_t offset, std::span<char> buffer);
  // The first offset from `offset` on that may hold something other than NUL, as far as is known without reading.
  std::int64_t skip_hole(std::int64_t offset) const;

 private:
  struct Gzip;

  std::string_view read_gzip(std::int64_t offset, std::span<char> buffer);
  bool unpack_more();
  std::string_view read_stored(std::int64_t offset, std::span<char> buffer);
  [[noreturn]] void fail();

  Descriptor descriptor_;
  FileInfo info_;
  std::string path_;
  std::unique_ptr<Gzip> gzip_;
  bool is_stale_ = false;
};

}  // namespace gctail::tail
