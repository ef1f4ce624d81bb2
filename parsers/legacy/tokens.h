// The small forms that legacy lines are made of. A read either succeeds and advances, or fails and stays.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "model/events.h"
#include "parsers/cursor.h"

namespace gctail::legacy {

constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Reading ahead and keeping it. A whole cursor is copied by one wide load, which must wait for the narrower store that
// last moved it; these touch only the position.
inline Cursor look_ahead(const Cursor& cursor) { return Cursor(cursor.rest()); }
inline void catch_up(Cursor& cursor, const Cursor& ahead) { cursor.advance(cursor.left() - ahead.left()); }

// Reads "2026-03-01T10:15:00.123+0100: 81.204: #12: ", or any part of it. Where two threads stamped at once, the later
// figure of each kind stands.
class StampReader {
 public:
  bool read(Cursor& cursor, Stamp& stamp);

 private:
  bool read_date(Cursor& cursor, Stamp& stamp);

  // A cache: the last date, and the start of its minute. Most dates differ from it in their seconds alone.
  static constexpr std::size_t kDateSize = sizeof "2026-03-01T10:15:00.123+0100:" - 1;
  std::array<char, kDateSize> date_{};
  Nanos minute_ = 0;
};

constexpr std::int64_t power_of_ten(int exponent) {
  std::int64_t power = 1;
  for (int i = 0; i < exponent; ++i) power *= 10;
  return power;
}

// Cursor::decimal(), and quicker for what JVMs mostly print: a short number with exactly so many decimals.
template <int Decimals, std::int64_t Unit>
[[gnu::always_inline]] inline bool read_decimal(Cursor& cursor, std::int64_t& value) {
  constexpr std::size_t kMaxWholeDigits = 8;
  constexpr std::int64_t kStep = Unit / power_of_ten(Decimals);
  const std::string_view text = cursor.rest();
  std::size_t at = 0;
  std::int64_t digits = 0;
  for (; at < text.size() && at < kMaxWholeDigits && is_digit(text[at]); ++at) digits = digits * 10 + (text[at] - '0');
  if (at > 0 && at + Decimals + 1 < text.size() && text[at] == '.' && !is_digit(text[at + Decimals + 1])) {
    bool all_digits = true;
#pragma GCC unroll 8
    for (int i = 1; i <= Decimals; ++i) {
      all_digits &= is_digit(text[at + i]);
      digits = digits * 10 + (text[at + i] - '0');
    }
    if (all_digits) {
      value = digits * kStep;
      cursor.advance(at + Decimals + 1);
      return true;
    }
  }
  if (at == 0) return false;
  const auto general = cursor.decimal(Unit);
  value = general.value_or(0);
  return general.has_value();
}

// "45M->12M(128M)", "45M(128M)->12M(128M)", "45M->12M", or the single reading "12M(128M)".
bool read_sizes(Cursor& cursor, Usage& usage);

// After an opening parenthesis: the text up to the one that matches it, if that is near.
std::optional<std::string_view> read_parenthesised(Cursor& cursor);

}  // namespace gctail::legacy
