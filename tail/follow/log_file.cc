#include "tail/follow/log_file.h"

#include <algorithm>
#include <array>
#include <cerrno>

#include "tail/frame/inflater.h"

namespace gctail::tail {
namespace {

constexpr std::size_t kStepBytes = std::size_t{16} * 1024;
constexpr std::size_t kLookBackBytes = 2048;

}  // namespace

struct LogFile::Gzip {
  std::int64_t stated_size = 0;
  Inflater inflater;
  std::int64_t packed_offset = 0;
  std::string window;  // This is the text that was unpacked last.
  std::int64_t window_offset = 0;
  bool is_cut = false;
};

std::shared_ptr<LogFile> LogFile::open(const std::string& path, FileId id) {
  Descriptor descriptor = open_without_blocking(path);
  const auto info = descriptor ? descriptor.info() : std::nullopt;
  if (!info) return nullptr;
  if (info->id != id || info->type != FileType::regular) {
    errno = ENOENT;
    return nullptr;
  }
  return std::make_shared<LogFile>(std::move(descriptor), *info, path);
}

LogFile::LogFile(Descriptor descriptor, const FileInfo& info, std::string path)
    : descriptor_(std::move(descriptor)), info_(info), path_(std::move(path)) {
  std::array<char, 4> bytes{};
  if (!read_stored(0, bytes).starts_with(kGzipMagic)) return;
  gzip_ = std::make_unique<Gzip>();
  read_stored(std::max<std::int64_t>(info_.size - std::ssize(bytes), 0), bytes);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    gzip_->stated_size |= std::int64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  }
}

LogFile::~LogFile() = default;

void LogFile::fail() {
  is_stale_ = errno == ESTALE;
  throw ReadError(describe_errno("read", path_));
}

void LogFile::refresh() {
  const auto info = descriptor_.info();
  if (!info) fail();
  info_ = *info;
}

std::int64_t LogFile::size() const { return gzip_ ? gzip_->stated_size : info_.size; }

bool LogFile::is_damaged() const { return gzip_ && (gzip_->is_cut || gzip_->inflater.is_damaged()); }

std::int64_t LogFile::skip_hole(std::int64_t offset) const {
  return gzip_ ? offset : descriptor_.skip_hole(offset, info_.size);
}

Encoding LogFile::encoding_at(std::int64_t start) {
  std::array<char, kEncodingEvidence> head{};
  const Encoding encoding = detect_encoding(read(start, head));
  return encoding == Encoding::unknown ? Encoding::utf8 : encoding;
}

std::string_view LogFile::read_stored(std::int64_t offset, std::span<char> buffer) {
  const std::int64_t size = descriptor_.read_at(offset, buffer);
  if (size < 0) fail();
  return {buffer.data(), static_cast<std::size_t>(size)};
}

std::string_view LogFile::read(std::int64_t offset, std::span<char> buffer) {
  if (!gzip_) return read_stored(offset, buffer);
  if (offset < gzip_->window_offset) *gzip_ = Gzip{.stated_size = gzip_->stated_size};
  std::size_t size = 0;
  while (size < buffer.size()) {
    const auto at = static_cast<std::size_t>(offset + static_cast<std::int64_t>(size) - gzip_->window_offset);
    if (at < gzip_->window.size()) {
      size += gzip_->window.copy(buffer.data() + size, buffer.size() - size, at);
    } else if (!unpack_more()) {
      break;
    }
  }
  return {buffer.data(), size};
}

// Returns false at the end of the text.
bool LogFile::unpack_more() {
  std::string& window = gzip_->window;
  const std::size_t stale = window.size() - std::min(window.size(), kLookBackBytes);
  window.erase(0, stale);
  gzip_->window_offset += static_cast<std::int64_t>(stale);
  std::array<char, kStepBytes / 4> packed;
  std::array<char, kStepBytes> text;
  while (!gzip_->inflater.is_damaged()) {
    std::string_view input = read_stored(gzip_->packed_offset, packed);
    const std::int64_t count = std::ssize(input);
    const std::size_t size = gzip_->inflater.inflate(input, text);
    gzip_->packed_offset += count - std::ssize(input);
    window.append(text.data(), size);
    if (size > 0) return true;
    gzip_->is_cut = count == 0 && !gzip_->inflater.is_complete();
    if (count == 0) break;
  }
  return false;
}

}  // namespace gctail::tail
