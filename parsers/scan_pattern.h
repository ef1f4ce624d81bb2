// Reads a run of fixed words and numbers, as scanf does. The pattern is compiled into straight code.
//
//   const auto [found, before, after, time] = match<"{}K->{}K, {s.7} secs]">(cursor);
//
//   {}      a whole number, which is converted to bytes if K or M follows
//   {_}     a whole number after any spaces; {_8} is the same in a column of exactly eight bytes
//   {s.7}   seconds, converted to nanoseconds; {ms.3} is the same for milliseconds
//   {n.1}   any other number with a fraction, converted to thousandths
//
// The digit says how many decimals the JVM usually prints. It only picks the quickest way: a pattern accepts every
// number that Cursor does, with a decimal comma or with any number of digits.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/cursor.h"
#include "base/swar.h"
#include "base/units.h"

namespace gctail {

template <std::size_t Size>
struct ScanPattern {
  consteval ScanPattern(const char (&literal)[Size]) { std::copy_n(literal, Size, bytes); }
  constexpr std::string_view from(std::size_t at) const { return {bytes + at, Size - 1 - at}; }

  char bytes[Size]{};
};

// Appends the next `Count` bytes of `text` to `number`, or returns false if one is not a digit.
// One more byte must follow them.
template <int Count>
[[gnu::always_inline]] inline bool append_digits(const char* text, std::int64_t& number) {
  if constexpr (Count == 0) {
    return true;
  } else if constexpr (Count == kWordSize - 1) {
    const DigitWord digits(word_at(text));
    number = number * 10'000'000 + digits.number(Count);
    return digits.count() >= Count;
  } else {
    if (digit_value(*text) > 9) return false;
    number = number * 10 + static_cast<std::int64_t>(digit_value(*text));
    return append_digits<Count - 1>(text + 1, number);
  }
}

namespace scan_pattern {

consteval std::int64_t power_of_ten(int exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

// g++ 12 cannot evaluate string_view::find() on a pattern when it builds for a sanitizer.
consteval std::size_t length_before(char stop, std::string_view text) {
  std::size_t length = 0;
  while (length < text.size() && text[length] != stop) ++length;
  return length;
}

// Does the same as Cursor::read_integer(), and is quicker from three digits on.
[[gnu::always_inline]] inline bool read_long_integer(Cursor& cursor, std::int64_t& number) {
  const DigitWord digits(cursor.has(kWordSize) ? word_at(cursor.data()) : 0);
  const std::size_t count = digits.count();
  if (count == 0 || count == kWordSize) [[unlikely]]
    return cursor.read_integer(number);
  number = digits.number(count);
  cursor.pass(count);
  return true;
}

[[gnu::always_inline]] inline bool read_column(Cursor& cursor, std::int64_t& number) {
  if (!cursor.has(kWordSize)) return false;
  const Word text = word_at(cursor.data());
  const Word not_space = text ^ each_byte(' ');
  const Word padding = (not_space & -not_space) - 1;
  // Setting one bit turns each leading space into a '0'.
  const DigitWord digits(text | (padding & each_byte(0x10)));
  number = digits.number(kWordSize);
  cursor.pass(kWordSize);
  return not_space != 0 && digits.non_digits() == 0;
}

template <int Decimals, std::int64_t Unit>
[[gnu::always_inline]] inline bool read_decimal(Cursor& cursor, std::int64_t& number) {
  Cursor next = cursor;
  number = 0;
  // Most of these numbers have one digit before the dot.
  if (next.has(Decimals + 3) && next.data()[1] == '.' && append_digits<1>(next.data(), number)) {
    next.pass(1);
  } else if (!next.read_integer(number) || number >= kMaxQuantity / Unit) {
    return false;
  }
  const char* const dot = next.data();
  if (next.has(Decimals + 2) && *dot == '.' && append_digits<Decimals>(dot + 1, number) && !is_digit(dot[Decimals + 1]))
      [[likely]] {
    number *= Unit / power_of_ten(Decimals);
    next.pass(Decimals + 1);
    cursor = next;
    return true;
  }
  const auto unusual = cursor.decimal(Unit);
  number = unusual.value_or(0);
  return unusual.has_value();
}

// `At` is the position just after the number's opening brace.
template <ScanPattern Pattern, std::size_t At>
[[gnu::always_inline]] inline bool read_number(Cursor& cursor, std::int64_t& number) {
  constexpr std::string_view kRest = Pattern.from(At);
  if constexpr (kRest.starts_with("}K") || kRest.starts_with("}M")) {
    constexpr Bytes kUnit = kRest[1] == 'K' ? kKiB : kMiB;
    if (!read_long_integer(cursor, number) || number >= kMaxQuantity / kUnit) return false;
    number *= kUnit;
    return true;
  } else if constexpr (kRest.starts_with('}')) {
    return cursor.read_integer(number);
  } else if constexpr (kRest.starts_with("_}")) {
    cursor.skip_spaces();
    return cursor.read_integer(number);
  } else if constexpr (kRest.starts_with("_8}")) {
    return read_column(cursor, number);
  } else {
    constexpr std::int64_t kUnit = kRest.starts_with("s.") ? kSecond : kRest.starts_with("ms.") ? kMillisecond : 1000;
    return read_decimal<kRest[length_before('.', kRest) + 1] - '0', kUnit>(cursor, number);
  }
}

template <ScanPattern Pattern, std::size_t At>
[[gnu::always_inline]] inline bool read_from(Cursor& cursor) {
  constexpr std::string_view kRest = Pattern.from(At);
  return cursor.eat(kRest);
}

template <ScanPattern Pattern, std::size_t At>
[[gnu::always_inline]] inline bool read_from(Cursor& cursor, std::int64_t& number, auto&... others) {
  constexpr std::string_view kRest = Pattern.from(At);
  constexpr std::string_view kWords = kRest.substr(0, length_before('{', kRest));
  return cursor.eat(kWords) && read_number<Pattern, At + kWords.size() + 1>(cursor, number) &&
         read_from<Pattern, At + length_before('}', kRest) + 1>(cursor, others...);
}

template <ScanPattern Pattern, std::size_t... Index>
[[gnu::always_inline]] inline auto match(Cursor& cursor, std::index_sequence<Index...> /*numbers*/) {
  std::int64_t numbers[sizeof...(Index)]{};
  Cursor next = cursor;
  const bool found = read_from<Pattern, 0>(next, numbers[Index]...);
  if (found) cursor = next;
  return std::tuple(found, numbers[Index]...);
}

}  // namespace scan_pattern

// Returns whether the pattern matched, followed by each of its numbers. Advances the cursor only if it matched.
template <ScanPattern Pattern>
[[gnu::always_inline]] inline auto match(Cursor& cursor) {
  return scan_pattern::match<Pattern>(cursor, std::make_index_sequence<std::ranges::count(Pattern.bytes, '{')>());
}

}  // namespace gctail
