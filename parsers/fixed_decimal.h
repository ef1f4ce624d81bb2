// Quick ways through the numbers that JVMs print with a fixed count of decimals. Any other form falls back to Cursor.
#pragma once

#include <cstdint>
#include <string_view>

#include "parsers/cursor.h"

namespace gctail {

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

// Cursor::duration(), and quicker for "4.211ms" or "0.01s".
template <int Decimals, Nanos Unit>
  requires(Unit == kMillisecond || Unit == kSecond)
[[gnu::always_inline]] inline bool read_duration(Cursor& cursor, Nanos& value) {
  Cursor next(cursor.rest());
  if (read_decimal<Decimals, Unit>(next, value) && next.eat(Unit == kSecond ? "s" : "ms") && next.peek() != 'e') {
    cursor.advance(cursor.left() - next.left());
    return true;
  }
  const auto general = cursor.duration();
  value = general.value_or(0);
  return general.has_value();
}

}  // namespace gctail
