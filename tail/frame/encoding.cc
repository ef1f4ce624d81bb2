#include "tail/frame/encoding.h"

namespace gctail::tail {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

bool is_text(char c) { return (c >= ' ' && c <= '~') || c == '\t' || c == '\r' || c == '\n'; }

// Could `head` begin two ASCII characters whose low bytes are at `low` and `low` + 2?
bool fits_utf16(std::string_view head, std::size_t low) {
  for (std::size_t i = 0; i < head.size(); ++i) {
    if (i % 2 == low ? !is_text(head[i]) : head[i] != '\0') return false;
  }
  return true;
}

void append_utf8(char32_t code, std::string& out) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) out += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

}  // namespace

Encoding detect_encoding(std::string_view head) {
  head = head.substr(0, kEncodingEvidence);
  if (head.size() < 2) return Encoding::unknown;
  if (head.starts_with("\xFF\xFE")) return Encoding::utf16le;
  if (head.starts_with("\xFE\xFF")) return Encoding::utf16be;
  const bool is_little = fits_utf16(head, 0);
  if (!is_little && !fits_utf16(head, 1)) return Encoding::utf8;
  if (head.size() < kEncodingEvidence) return Encoding::unknown;
  return is_little ? Encoding::utf16le : Encoding::utf16be;
}

void Utf16Decoder::append(char16_t unit, std::string& utf8) {
  const bool is_low = unit >= 0xDC00 && unit <= 0xDFFF;
  if (is_low && high_surrogate_ != 0) {
    append_utf8(0x10000U + ((high_surrogate_ - 0xD800U) << 10U) + (unit - 0xDC00U), utf8);
    high_surrogate_ = 0;
    return;
  }
  flush(utf8);
  if (unit >= 0xD800 && unit < 0xDC00) {
    high_surrogate_ = unit;
  } else {
    append_utf8(is_low ? kReplacement : unit, utf8);
  }
}

void Utf16Decoder::flush(std::string& utf8) {
  if (high_surrogate_ != 0) append_utf8(kReplacement, utf8);
  high_surrogate_ = 0;
}

}  // namespace gctail::tail
