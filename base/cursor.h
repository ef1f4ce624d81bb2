// A position in one line of text. It knows numbers and units and nothing of meaning.
//
// A read either succeeds and advances, or fails and stays. Numbers take a dot, a comma or U+066B before the fraction,
// whichever comes: a JVM prints them in its locale, and changes over within one log. No result exceeds kMaxQuantity.
//
// Its methods are inlined or take no cursor's address, so a local one lives in two registers.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/swar.h"
#include "base/units.h"

namespace gctail {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
// Above 9 for any byte that is no digit.
constexpr std::uint64_t digit_value(char byte) { return static_cast<unsigned char>(byte) - std::uint64_t{'0'}; }

class Cursor {
 public:
  explicit Cursor(std::string_view text) : end_(text.data() + text.size()), at_(-std::ssize(text)) {}

  bool done() const { return at_ == 0; }
  std::size_t left() const { return static_cast<std::size_t>(-at_); }
  bool has(std::size_t count) const { return at_ <= -static_cast<std::ptrdiff_t>(count); }
  const char* data() const { return end_ + at_; }
  std::string_view rest() const { return {data(), left()}; }
  // NUL past the end.
  char peek() const { return done() ? '\0' : end_[at_]; }
  char peek(std::size_t ahead) const { return ahead < left() ? data()[ahead] : '\0'; }
  [[gnu::always_inline]] bool sees(std::string_view text) const {
    return has(text.size()) && same_bytes(data(), text.data(), text.size());
  }

  // Reading ahead and keeping it. A plain copy is one wide load, which must wait for the store that last moved the
  // cursor.
  friend Cursor look_ahead(const Cursor& cursor) { return {cursor.end_, cursor.at_}; }
  friend void catch_up(Cursor& cursor, const Cursor& ahead) { cursor.at_ = ahead.at_; }

  void advance(std::size_t count) { pass(count < left() ? count : left()); }
  // The same, for bytes that are known to be there.
  void pass(std::size_t count) { at_ += static_cast<std::ptrdiff_t>(count); }
  [[gnu::always_inline]] bool eat(char byte) {
    if (done() || end_[at_] != byte) return false;
    ++at_;
    return true;
  }
  [[gnu::always_inline]] bool eat(std::string_view text) {
    if (!sees(text)) return false;
    pass(text.size());
    return true;
  }
  [[gnu::always_inline]] void skip_spaces() {
    std::ptrdiff_t next = at_;
    while (next != 0 && end_[next] <= ' ' && (end_[next] == ' ' || end_[next] == '\t')) ++next;
    at_ = next;
  }
  // The same, for where there are mostly several.
  [[gnu::always_inline]] void skip_padding() {
    if (has(kWordSize)) pass(leading_zero_bytes(word_at(data()) ^ each_byte(' ')));
    skip_spaces();
  }
  bool skip_past(std::string_view text) {
    const std::size_t found = rest().find(text);
    if (found == std::string_view::npos) return false;
    pass(found + text.size());
    return true;
  }
  // The text before the next `stop`, which is consumed too.
  [[gnu::always_inline]] std::optional<std::string_view> until(char stop) {
    const std::ptrdiff_t found = find(stop);
    if (found == 0) return std::nullopt;
    const std::string_view text(data(), found - at_);
    at_ = found + 1;
    return text;
  }
  // The text before the first of the `stops`, which stays, or all that is left.
  [[gnu::always_inline]] std::string_view up_to(auto... stops) {
    const std::string_view text(data(), find(stops...) - at_);
    pass(text.size());
    return text;
  }

  [[gnu::always_inline]] bool read_integer(std::int64_t& value) {
    if (done() || digit_value(end_[at_]) > 9) return false;
    std::uint64_t number = digit_value(end_[at_]);
    std::ptrdiff_t next = at_ + 1;
    for (; next != 0 && digit_value(end_[next]) <= 9; ++next) {
      number = number * 10 + digit_value(end_[next]);
      if (number > kMaxQuantity) return false;
    }
    value = static_cast<std::int64_t>(number);
    at_ = next;
    return true;
  }
  [[gnu::always_inline]] Optional<std::int64_t> integer() {
    std::int64_t value = 0;
    if (!read_integer(value)) return std::nullopt;
    return value;
  }

  // A number with or without a fraction, times `unit`, rounded: decimal(kMillisecond) reads "2,842" as 2842000.
  [[gnu::always_inline]] Optional<std::int64_t> decimal(std::int64_t unit) { return take(decimal_in(rest(), unit)); }
  // A number and its unit: "4.211ms", "0.5 secs", "117 us".
  [[gnu::always_inline]] Optional<Nanos> duration() { return take(duration_in(rest())); }
  // A number and its unit: "512K", "24.0M", "0.0B", "65536KB".
  [[gnu::always_inline]] Optional<Bytes> size() { return take(size_in(rest())); }

  struct Figure {
    Optional<std::int64_t> value;
    std::size_t length = 0;
  };

 private:
  Cursor(const char* end, std::ptrdiff_t at) : end_(end), at_(at) {}

  static Figure decimal_in(std::string_view text, std::int64_t unit);
  static Figure duration_in(std::string_view text);
  static Figure size_in(std::string_view text);

  [[gnu::always_inline]] Optional<std::int64_t> take(Figure figure) {
    pass(figure.length);
    return figure.value;
  }

  [[gnu::always_inline]] std::ptrdiff_t find(auto... wanted) const {
    constexpr auto kStep = static_cast<std::ptrdiff_t>(kWordSize);
    std::ptrdiff_t next = at_;
    for (; next <= -kStep; next += kStep) {
      const Word found = (find_byte(word_at(end_ + next), wanted) | ...);
      if (found != 0) return next + static_cast<std::ptrdiff_t>(leading_zero_bytes(found));
    }
    while (next != 0 && ((end_[next] != wanted) && ...)) ++next;
    return next;
  }

  // The position counts up to 0 at the end, so that a check of what is left needs no arithmetic.
  const char* end_;
  std::ptrdiff_t at_;
};

}  // namespace gctail
