// A position in one line of text. It knows numbers and units and nothing of meaning.
//
// A read either succeeds and advances, or fails and stays. Numbers take a dot, a comma or U+066B before the fraction,
// whichever comes: a JVM prints them in its locale, and changes over within one log. No result exceeds kMaxQuantity.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "model/units.h"

namespace gctail {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

class Cursor {
 public:
  explicit Cursor(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  bool done() const { return at_ == end_; }
  std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }
  std::string_view rest() const { return {at_, left()}; }
  // NUL past the end.
  char peek(std::size_t ahead = 0) const { return ahead < left() ? at_[ahead] : '\0'; }
  bool sees(std::string_view text) const {
    return left() >= text.size() && std::memcmp(at_, text.data(), text.size()) == 0;
  }

  void advance(std::size_t count) { at_ += count < left() ? count : left(); }
  bool eat(char byte) {
    if (done() || *at_ != byte) return false;
    ++at_;
    return true;
  }
  bool eat(std::string_view text) {
    if (!sees(text)) return false;
    at_ += text.size();
    return true;
  }
  void skip_spaces() {
    const char* next = at_;
    while (next != end_ && (*next == ' ' || *next == '\t')) ++next;
    at_ = next;
  }
  bool skip_past(std::string_view text) {
    const std::size_t found = rest().find(text);
    if (found == std::string_view::npos) return false;
    at_ += found + text.size();
    return true;
  }
  // The text before the next `stop`, which is consumed too.
  std::optional<std::string_view> until(char stop) {
    const char* found = find(stop);
    if (found == end_) return std::nullopt;
    const std::string_view text(at_, found);
    at_ = found + 1;
    return text;
  }

  [[gnu::always_inline]] std::optional<std::int64_t> integer() {
    const char* next = at_;
    if (next == end_ || digit_at(next) > 9) return std::nullopt;
    std::uint64_t value = digit_at(next);
    for (++next; next != end_ && digit_at(next) <= 9; ++next) {
      value = value * 10 + digit_at(next);
      if (value > kMaxQuantity) return std::nullopt;
    }
    at_ = next;
    return static_cast<std::int64_t>(value);
  }

  // A number with or without a fraction, times `unit`, rounded: decimal(kMillisecond) reads "2,842" as 2842000.
  std::optional<std::int64_t> decimal(std::int64_t unit) {
    Cursor next = *this;
    const auto whole = next.integer();
    if (!whole) return std::nullopt;
    const std::int64_t billionths = next.fraction();
    return accept(next, *whole, billionths, unit);
  }

  // A number and its unit: "4.211ms", "0.5 secs", "117 us".
  std::optional<Nanos> duration() { return quantity<&Cursor::time_unit>(); }

  // A number and its unit: "512K", "24.0M", "0.0B", "65536KB".
  std::optional<Bytes> size() {
    // Nearly all are whole kilobytes or megabytes.
    Cursor next(rest());
    const std::int64_t whole = next.integer().value_or(kMaxQuantity);
    const char unit = next.peek();
    if ((unit != 'K' && unit != 'M') || whole >= kMaxQuantity / kMiB || next.peek(1) == 'B') {
      return quantity<&Cursor::size_unit>();
    }
    at_ = next.at_ + 1;
    return whole * (unit == 'K' ? kKiB : kMiB);
  }

 private:
  static constexpr std::int64_t kBillion = 1'000'000'000;

  // Above 9 for any other byte.
  static std::uint64_t digit_at(const char* byte) { return static_cast<unsigned char>(*byte) - std::uint64_t{'0'}; }

  // Eight bytes at a time: fields are too short to repay a call to memchr.
  const char* find(char wanted) const {
    constexpr std::uint64_t kOnes = 0x0101010101010101;
    const char* next = at_;
    for (; std::endian::native == std::endian::little && end_ - next >= 8; next += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, next, sizeof word);
      word ^= kOnes * static_cast<unsigned char>(wanted);
      const std::uint64_t zero_bytes = (word - kOnes) & ~word & kOnes << 7;
      if (zero_bytes != 0) return next + std::countr_zero(zero_bytes) / 8;
    }
    while (next != end_ && *next != wanted) ++next;
    return next;
  }

  // In billionths; further digits are passed over.
  std::int64_t fraction() {
    const std::size_t separator = peek() == '.' || peek() == ',' ? 1 : sees("\xD9\xAB") ? 2 : 0;
    if (separator == 0 || !is_digit(peek(separator))) return 0;
    static constexpr std::int64_t kScale[] = {kBillion, 100'000'000, 10'000'000, 1'000'000, 100'000,
                                              10'000,   1'000,       100,        10,        1};
    std::int64_t value = 0;
    int digits = 0;
    for (at_ += separator; !done() && is_digit(*at_); ++at_) {
      if (digits == 9) continue;
      value = value * 10 + (*at_ - '0');
      ++digits;
    }
    return value * kScale[digits];
  }

  std::optional<std::int64_t> accept(const Cursor& next, std::int64_t whole, std::int64_t billionths,
                                     std::int64_t unit) {
    std::int64_t value = 0;
    if (__builtin_mul_overflow(whole, unit, &value) || value > kMaxQuantity - unit) return std::nullopt;
    at_ = next.at_;
    if (billionths == 0) return value;
    return value + billionths * (unit / kBillion) + (billionths * (unit % kBillion) + kBillion / 2) / kBillion;
  }

  template <std::int64_t (Cursor::*ReadUnit)()>
  std::optional<std::int64_t> quantity() {
    Cursor next = *this;
    const auto whole = next.integer();
    if (!whole) return std::nullopt;
    const std::int64_t billionths = next.fraction();
    next.eat(' ');
    const std::int64_t unit = (next.*ReadUnit)();
    if (unit == 0) return std::nullopt;
    return accept(next, *whole, billionths, unit);
  }

  // Both give 0 for no unit.
  Nanos time_unit() {
    if (eat("ms")) return kMillisecond;
    if (eat('s')) {
      if (eat("ec")) {
        eat("ond");
        eat('s');
      }
      return kSecond;
    }
    if (eat("us")) return kMicrosecond;
    return eat("ns") ? 1 : 0;
  }

  Bytes size_unit() {
    Bytes unit = 0;
    switch (peek()) {
      case 'B': ++at_; return 1;
      case 'K':
      case 'k': unit = kKiB; break;
      case 'M': unit = kMiB; break;
      case 'G': unit = kGiB; break;
      case 'T': unit = 1024 * kGiB; break;
      default: return 0;
    }
    ++at_;
    eat('B');
    return unit;
  }

  const char* at_;
  const char* end_;
};

}  // namespace gctail
