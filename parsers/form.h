// Reads text that has exactly one form. The form is compiled into straight code, with no call and few checks.
//
//   const auto [found, before, after, time] = match<"{}K->{}K, {s.7} secs]">(cursor);
//
//   {}      a whole number; given in bytes where K or M follows
//   {_}     a whole number after any spaces
//   {_8}    the same, in exactly eight bytes
//   {s.7}   seconds with exactly seven decimals, given in nanoseconds; likewise {ms.3}
//   {n.1}   any other number with one decimal, given in thousandths
//
// A form is a shortcut for what a JVM mostly prints. It takes at most eight digits before a fraction and no separator
// but the dot, so where it fails, its caller reads the text with the Cursor. Only the text after a figure shows that
// the figure has ended: a form that ends in one leaves that check to its caller.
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
struct Form {
  consteval Form(const char (&literal)[Size]) { std::copy_n(literal, Size, bytes); }
  constexpr std::string_view from(std::size_t at) const { return {bytes + at, Size - 1 - at}; }

  char bytes[Size]{};
};

// Appends so many digits to `number`; all must lie in the text.
template <int Count>
[[gnu::always_inline]] inline bool append_digits(const char* text, std::uint64_t& number) {
#pragma GCC unroll 8
  for (int i = 0; i < Count; ++i) {
    if (digit_value(text[i]) > 9) return false;
    number = number * 10 + digit_value(text[i]);
  }
  return true;
}

namespace form {

consteval std::uint64_t power_of_ten(int exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

// A ninth digit is left for the text that follows to fail on.
[[gnu::always_inline]] inline bool read_few_digits(Cursor& cursor, std::uint64_t& number) {
  number = digit_value(cursor.peek());
  if (number > 9) return false;
  for (cursor.pass(1); digit_value(cursor.peek()) <= 9 && number < power_of_ten(7); cursor.pass(1)) {
    number = number * 10 + digit_value(cursor.peek());
  }
  return true;
}

[[gnu::always_inline]] inline bool read_many_digits(Cursor& cursor, std::uint64_t& number) {
  if (!cursor.has(kWordSize)) return read_few_digits(cursor, number);
  const DigitWord digits(cursor.data());
  const std::size_t count = digits.count();
  if (count == 0) return false;
  number = digits.number(count);
  cursor.pass(count);
  return true;
}

// Eight bytes: spaces, then digits.
[[gnu::always_inline]] inline bool read_column(Cursor& cursor, std::uint64_t& number) {
  if (!cursor.has(kWordSize)) return false;
  const Word text = word_at(cursor.data());
  const Word not_space = text ^ each_byte(' ');
  // Setting one bit turns each space before the first difference into a zero.
  const Word padding = (not_space & -not_space) - 1;
  const DigitWord digits(text | (padding & each_byte(0x10)));
  if (not_space == 0 || !digits.is_full()) return false;
  number = digits.number(kWordSize);
  cursor.pass(kWordSize);
  return true;
}

template <int Decimals>
[[gnu::always_inline]] inline bool read_fixed(Cursor& cursor, std::uint64_t& number) {
  // Most have one digit before the dot.
  if (cursor.has(Decimals + 3) && cursor.data()[1] == '.') {
    number = digit_value(*cursor.data());
    if (number > 9) return false;
    cursor.pass(1);
  } else if (!read_few_digits(cursor, number) || !cursor.has(Decimals + 2) || *cursor.data() != '.') {
    return false;
  }
  if constexpr (Decimals + 1 == kWordSize) {
    const DigitWord digits(cursor.data() + 1);
    if (digits.count() != Decimals) return false;
    number = number * power_of_ten(Decimals) + digits.number(Decimals);
  } else if (!append_digits<Decimals>(cursor.data() + 1, number)) {
    return false;
  }
  cursor.pass(Decimals + 1);
  return true;
}

// g++ 12 cannot evaluate string_view::find() on a form when it builds for a sanitizer.
consteval std::size_t length_before(char stop, std::string_view text) {
  std::size_t length = 0;
  while (length < text.size() && text[length] != stop) ++length;
  return length;
}

// What a figure's last digit counts. `form` begins after the figure's opening brace.
consteval std::uint64_t scale_of(std::string_view form) {
  if (form.starts_with("}K")) return kKiB;
  if (form.starts_with("}M")) return kMiB;
  const std::size_t dot = length_before('.', form);
  if (dot > length_before('}', form)) return 1;
  const std::uint64_t unit = form.starts_with("s.") ? kSecond : form.starts_with("ms.") ? kMillisecond : 1000;
  return unit / power_of_ten(form[dot + 1] - '0');
}

// `At` is just after the figure's opening brace.
template <Form Text, std::size_t At>
[[gnu::always_inline]] inline bool read_digits(Cursor& cursor, std::uint64_t& number) {
  constexpr std::string_view kRest = Text.from(At);
  if constexpr (kRest.starts_with("}K") || kRest.starts_with("} bytes")) {
    return read_many_digits(cursor, number);
  } else if constexpr (kRest.starts_with('}')) {
    return read_few_digits(cursor, number);
  } else if constexpr (kRest.starts_with("_}")) {
    while (cursor.peek() == ' ') cursor.pass(1);
    return read_few_digits(cursor, number);
  } else if constexpr (kRest.starts_with("_8}")) {
    return read_column(cursor, number);
  } else {
    constexpr int kDecimals = kRest[length_before('.', kRest) + 1] - '0';
    return read_fixed<kDecimals>(cursor, number);
  }
}

template <Form Text, std::size_t At>
[[gnu::always_inline]] inline bool read_from(Cursor& cursor) {
  constexpr std::string_view kRest = Text.from(At);
  return cursor.eat(kRest);
}

template <Form Text, std::size_t At>
[[gnu::always_inline]] inline bool read_from(Cursor& cursor, std::int64_t& figure, auto&... others) {
  constexpr std::string_view kRest = Text.from(At);
  constexpr std::string_view kLiteral = kRest.substr(0, length_before('{', kRest));
  constexpr std::size_t kFigureAt = At + kLiteral.size() + 1;
  std::uint64_t number = 0;
  if (!cursor.eat(kLiteral) || !read_digits<Text, kFigureAt>(cursor, number)) return false;
  figure = static_cast<std::int64_t>(number * scale_of(Text.from(kFigureAt)));
  return read_from<Text, At + length_before('}', kRest) + 1>(cursor, others...);
}

template <Form Text, std::size_t... Index>
[[gnu::always_inline]] inline auto match(Cursor& cursor, std::index_sequence<Index...> /*figures*/) {
  std::int64_t figures[sizeof...(Index)]{};
  Cursor next = look_ahead(cursor);
  const bool found = read_from<Text, 0>(next, figures[Index]...);
  if (found) catch_up(cursor, next);
  return std::tuple(found, figures[Index]...);
}

}  // namespace form

// Whether the form was found, and then each of its figures. The cursor moves only where it was.
template <Form Text>
[[gnu::always_inline]] inline auto match(Cursor& cursor) {
  return form::match<Text>(cursor, std::make_index_sequence<std::ranges::count(Text.bytes, '{')>());
}

}  // namespace gctail
