#include "tail/frame/encoding.h"

#include <utf8.h>

#include <iterator>
#include <utility>

namespace gctail::tail {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

bool is_text(char c) { return (c >= ' ' && c <= '~') || c == '\t' || c == '\r' || c == '\n'; }

// Returns true if `head` could begin two ASCII characters whose low bytes are at `low` and `low` + 2.
bool fits_utf16(std::string_view head, std::size_t low) {
  for (std::size_t i = 0; i < head.size(); ++i) {
    if (i % 2 == low ? !is_text(head[i]) : head[i] != '\0') return false;
  }
  return true;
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

void Utf16Decoder::append(char16_t unit, std::string& out) {
  const bool is_low = unit >= 0xDC00 && unit <= 0xDFFF;
  if (!is_low) flush(out);
  if (high_surrogate_ != 0) {
    const std::array pair{std::exchange(high_surrogate_, 0), unit};
    utf8::utf16to8(pair.begin(), pair.end(), std::back_inserter(out));
  } else if (unit >= 0xD800 && unit < 0xDC00) {
    high_surrogate_ = unit;
  } else {
    utf8::append(is_low ? kReplacement : unit, std::back_inserter(out));
  }
}

void Utf16Decoder::flush(std::string& out) {
  if (std::exchange(high_surrogate_, 0) != 0) utf8::append(kReplacement, std::back_inserter(out));
}

}  // namespace gctail::tail
