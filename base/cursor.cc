#include "base/cursor.h"

namespace gctail {
namespace {

constexpr std::int64_t kBillion = 1'000'000'000;

// Returns billionths, and skips any digits after the ninth.
std::int64_t read_fraction(Cursor& cursor) {
  static constexpr std::int64_t kScale[] = {kBillion, 100'000'000, 10'000'000, 1'000'000, 100'000,
                                            10'000,   1'000,       100,        10,        1};
  const std::size_t separator = cursor.peek() == '.' || cursor.peek() == ',' ? 1 : cursor.sees("\xD9\xAB") ? 2 : 0;
  if (separator == 0 || !is_digit(cursor.peek(separator))) return 0;
  std::int64_t value = 0;
  int digits = 0;
  for (cursor.pass(separator); is_digit(cursor.peek()); cursor.pass(1)) {
    if (digits == 9) continue;
    value = value * 10 + (cursor.peek() - '0');
    ++digits;
  }
  return value * kScale[digits];
}

// This and read_size_unit() return 0 if no unit follows.
Nanos read_time_unit(Cursor& cursor) {
  cursor.eat(' ');
  if (cursor.eat("ms")) return kMillisecond;
  if (cursor.eat('s')) {
    if (cursor.eat("ec")) {
      cursor.eat("ond");
      cursor.eat('s');
    }
    return kSecond;
  }
  if (cursor.eat("us")) return kMicrosecond;
  return cursor.eat("ns") ? 1 : 0;
}

Bytes read_size_unit(Cursor& cursor) {
  cursor.eat(' ');
  if (cursor.eat('B')) return 1;
  Bytes unit = 0;
  switch (cursor.peek()) {
    case 'K':
    case 'k': unit = kKiB; break;
    case 'M': unit = kMiB; break;
    case 'G': unit = kGiB; break;
    case 'T': unit = 1024 * kGiB; break;
    default: return 0;
  }
  cursor.pass(1);
  cursor.eat('B');
  return unit;
}

Cursor::Quantity quantity_in(std::string_view text, auto read_unit) {
  Cursor cursor(text);
  std::int64_t whole = 0;
  if (!cursor.read_integer(whole)) return {};
  const std::int64_t billionths = read_fraction(cursor);
  const std::int64_t unit = read_unit(cursor);
  std::int64_t value = 0;
  if (unit == 0 || __builtin_mul_overflow(whole, unit, &value) || value > kMaxQuantity - unit) return {};
  if (billionths != 0) {
    value += billionths * (unit / kBillion) + (billionths * (unit % kBillion) + kBillion / 2) / kBillion;
  }
  return {value, text.size() - cursor.left()};
}

}  // namespace

[[gnu::flatten]] Cursor::Quantity Cursor::decimal_in(std::string_view text, std::int64_t unit) {
  return quantity_in(text, [unit](Cursor& /*cursor*/) { return unit; });
}

[[gnu::flatten]] Cursor::Quantity Cursor::duration_in(std::string_view text) {
  return quantity_in(text, [](Cursor& cursor) { return read_time_unit(cursor); });
}

[[gnu::flatten]] Cursor::Quantity Cursor::size_in(std::string_view text) {
  return quantity_in(text, [](Cursor& cursor) { return read_size_unit(cursor); });
}

}  // namespace gctail
