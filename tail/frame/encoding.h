// Tells UTF-16 from UTF-8, and converts it. Windows PowerShell writes UTF-16 when it redirects output.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace gctail::tail {

// Any encoding that extends ASCII passes as utf8, because its bytes are not checked.
enum class Encoding : std::uint8_t { unknown, utf8, utf16le, utf16be };

constexpr auto names_of(Encoding /*unused*/) {
  return std::array<std::string_view, 4>{"unknown", "utf8", "utf16le", "utf16be"};
}

inline constexpr std::size_t kEncodingEvidence = 4;

// Judges by the first bytes of a file. kEncodingEvidence of them always decide, and more never change the answer.
Encoding detect_encoding(std::string_view head);

// Feeds utfcpp one character at a time, because utfcpp refuses half a surrogate pair. Here a pair may be split between
// two reads, and a surrogate without its partner becomes U+FFFD.
class Utf16Decoder {
 public:
  void append(char16_t unit, std::string& out);
  void flush(std::string& out);

 private:
  char16_t high_surrogate_ = 0;
};

}  // namespace gctail::tail
