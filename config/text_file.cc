#include "config/text_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <utf8.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "config/error.h"

namespace gctail::config {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 20;

[[noreturn]] void refuse_file(const std::string& path, std::string_view reason) {
  throw Error(fmt::format("{}: {}", printable(path), reason));
}

std::string read_bytes(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes;
  while (bytes.size() <= kMaxFileBytes) {
    char block[4096];
    const std::int64_t count = file ? file.read(block) : -1;
    if (count < 0) refuse_file(path, "cannot read: " + std::generic_category().message(errno));
    if (count == 0) return bytes;
    bytes.append(block, count);
  }
  refuse_file(path, fmt::format("larger than the limit of {} bytes", kMaxFileBytes));
}

std::string from_utf16(std::string_view bytes) {
  if (bytes.size() % 2 != 0) throw utf8::not_enough_room();
  const std::size_t high = bytes.front() == '\xFE' ? 0 : 1;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  std::u16string units;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    units += static_cast<char16_t>(byte(at + high) << 8 | byte(at + 1 - high));
  }
  return utf8::utf16to8(units);
}

}  // namespace

std::string read_text_file(const std::string& path) {
  std::string bytes = read_bytes(path);
  try {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) bytes = from_utf16(bytes);
  } catch (const utf8::exception&) {
    refuse_file(path, "starts as UTF-16, but is not valid UTF-16");
  }
  if (bytes.starts_with("\uFEFF")) bytes.erase(0, sizeof utf8::bom);
  std::string text;
  char previous = 0;
  for (const char byte : bytes) {
    if (std::exchange(previous, byte) != '\r' || byte != '\n') text += byte == '\r' ? '\n' : byte;
  }
  return text;
}

}  // namespace gctail::config
