#include "agent/checkpoint/archive.h"

#include <charconv>

namespace gctail::checkpoint {

std::string escape_bytes(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string text;
  for (const char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && byte != '%') {
      text += byte;
    } else {
      text += {'%', kDigits[byte >> 4 & 0xF], kDigits[byte & 0xF]};
    }
  }
  return text;
}

std::string unescape_bytes(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    auto byte = static_cast<unsigned char>(text[0]);
    const bool escaped = byte == '%';
    if (escaped && (text.size() < 3 || std::from_chars(&text[1], &text[2] + 1, byte, 16).ptr != &text[2] + 1)) {
      throw Damaged("a text has a broken escape");
    }
    bytes += static_cast<char>(byte);
    text.remove_prefix(escaped ? 3 : 1);
  }
  return bytes;
}

void Loader::refuse(const Member& member) {
  throw Damaged("\"" + std::string(member.name) + "\" has a value that does not fit it");
}

}  // namespace gctail::checkpoint
