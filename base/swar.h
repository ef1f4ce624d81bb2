// Compares and searches text eight bytes at a time, in an ordinary 64-bit integer. The technique is known as SWAR, for
// "SIMD within a register". The fields of a GC log are so short that a call to memcmp or memchr would cost more.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

namespace gctail {

// Eight bytes of text. The first is the least significant, on any machine.
using Word = std::uint64_t;
inline constexpr std::size_t kWordSize = sizeof(Word);

constexpr Word each_byte(unsigned char byte) { return Word{0x0101010101010101} * byte; }

template <class Unit>
Unit unit_at(const char* text) {
  Unit unit = 0;
  std::memcpy(&unit, text, sizeof unit);
  return unit;
}

constexpr std::uint32_t little_endian(std::uint32_t half) {
  return std::endian::native == std::endian::little ? half : __builtin_bswap32(half);
}

inline Word word_at(const char* text) {
  return std::endian::native == std::endian::little ? unit_at<Word>(text) : __builtin_bswap64(unit_at<Word>(text));
}

// If the text is shorter than a word, the missing bytes are zero.
inline Word first_word(std::string_view text) {
  if (text.size() >= kWordSize) return word_at(&text.front());
  if (text.size() >= 4) {
    const auto half_at = [&](std::size_t at) {
      return Word{little_endian(unit_at<std::uint32_t>(&text[at]))} << 8 * at;
    };
    return half_at(0) | half_at(text.size() - 4);
  }
  Word word = 0;
  for (std::size_t at = text.size(); at > 0; --at) word = word << 8 | static_cast<unsigned char>(text[at - 1]);
  return word;
}

// Counts the bytes before the first that is not zero.
constexpr std::size_t leading_zero_bytes(Word word) { return static_cast<unsigned>(std::countr_zero(word)) / 8; }

// The first non-zero byte of the result marks the first occurrence of `byte` in `word`.
constexpr Word find_byte(Word word, char byte) {
  word ^= each_byte(static_cast<unsigned char>(byte));
  return (word - each_byte(1)) & ~word & each_byte(0x80);
}

// Compares the units that lie `depth` bytes in from either end. They overlap if the size is no multiple of them.
template <class Unit>
[[gnu::always_inline]] inline bool same_ends(const char* a, const char* b, std::size_t size, std::size_t depth = 0) {
  const std::size_t last = size - sizeof(Unit) - depth;
  return unit_at<Unit>(a + depth) == unit_at<Unit>(b + depth) && unit_at<Unit>(a + last) == unit_at<Unit>(b + last);
}

// If `b` is a literal, this compiles to a few comparisons with constants.
[[gnu::always_inline]] inline bool same_bytes(const char* a, const char* b, std::size_t size) {
  if (size >= kWordSize) {
    if (!same_ends<Word>(a, b, size)) return false;
    if (size <= 2 * kWordSize) return true;
    if (!same_ends<Word>(a, b, size, kWordSize)) return false;
    if (size <= 4 * kWordSize) return true;
    return size <= 6 * kWordSize ? same_ends<Word>(a, b, size, 2 * kWordSize) : std::memcmp(a, b, size) == 0;
  }
  if (size >= 4) return same_ends<std::uint32_t>(a, b, size);
  if (size >= 2) return same_ends<std::uint16_t>(a, b, size);
  return size == 0 || *a == *b;
}

// These three do what string_view's own do, without calling memcmp.
[[gnu::always_inline]] inline bool starts_with(std::string_view text, std::string_view start) {
  return text.size() >= start.size() && same_bytes(std::to_address(text.begin()), start.data(), start.size());
}

[[gnu::always_inline]] inline bool ends_with(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && same_bytes(std::to_address(text.end()) - end.size(), end.data(), end.size());
}

[[gnu::always_inline]] inline bool same_text(std::string_view a, std::string_view b) {
  return a.size() == b.size() && starts_with(a, b);
}

// Eight bytes taken as decimal digits.
class DigitWord {
 public:
  explicit DigitWord(Word text) : values_(text ^ each_byte('0')) {}

  // The result has the top bit set in each byte that is not a digit. Adding 0x76 sets that bit in a value above 9.
  Word non_digits() const { return ((values_ + each_byte(0x76)) | values_) & each_byte(0x80); }
  // Counts the digits that the text begins with.
  std::size_t count() const { return leading_zero_bytes(non_digits()); }

  // Converts the first 1 to 8 digits. Each step joins neighbours: into pairs, then fours, then the whole number.
  [[gnu::always_inline]] std::int64_t number(std::size_t digits) const {
    Word joined = values_ << 8 * (kWordSize - digits);
    joined = (joined * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    joined = (joined * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    return static_cast<std::int64_t>(joined * (Word{10'000} << 32 | 1) >> 32);
  }

 private:
  Word values_;
};

}  // namespace gctail
