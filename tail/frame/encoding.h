// Tells UTF-16 from UTF-8, and turns the one into the other.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace gctail::tail {

// Any encoding that extends ASCII passes as utf8: its bytes are not looked at.
enum class Encoding : std::uint8_t { unknown, utf8, utf16le, utf16be };

constexpr auto names_of(Encoding /*unused*/) {
  return std::array<std::string_view, 4>{"unknown", "utf8", "utf16le", "utf16be"};
}

inline constexpr std::size_t kEncodingEvidence = 4;

// From the first bytes of a file. Never unknown once there are kEncodingEvidence of them, and more never change it.
Encoding detect_encoding(std::string_view head);

// A surrogate without its partner becomes U+FFFD.
class Utf16Decoder {
 public:
  void append(char16_t unit, std::string& utf8);
  void flush(std::string& utf8);

 private:
  char16_t high_surrogate_ = 0;
};

}  // namespace gctail::tail
