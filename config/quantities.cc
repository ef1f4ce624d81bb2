#include "config/quantities.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <string>

#include "base/units.h"
#include "config/text.h"

namespace gctail::config {
namespace {

// This holds a 19-digit number times any unit.
__extension__ using Wide = __int128;

constexpr std::int64_t kMax = std::numeric_limits<std::int64_t>::max();

struct TimeUnit {
  std::string_view name;
  std::int64_t nanoseconds;
};

constexpr TimeUnit kTimeUnits[] = {
    {"ns", 1},      {"us", 1000},        {"µs", 1000},          {"ms", 1'000'000},
    {"s", kSecond}, {"m", 60 * kSecond}, {"h", 3600 * kSecond}, {"d", 86'400 * kSecond},
};

// The value is digits * 10^exponent.
struct Decimal {
  std::int64_t digits = 0;
  int exponent = 0;
};

enum class Fraction : std::uint8_t { refuse, drop };

std::string_view take(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

void skip_spaces(std::string_view& text) { take(text, text.find_first_not_of(' ')); }

template <class Integer>
std::optional<Integer> whole(std::string_view text) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<Decimal> take_decimal(std::string_view& text) {
  std::string digits(take(text, text.find_first_not_of("0123456789.")));
  int exponent = 0;
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent = -static_cast<int>(digits.size() - point);
  }
  const auto value = whole<std::int64_t>(digits);
  if (!value) return std::nullopt;
  return Decimal{*value, exponent};
}

std::optional<std::int64_t> scale(Decimal number, std::int64_t unit, Fraction fraction) {
  Wide value = Wide{number.digits} * unit;
  for (; number.exponent > 0 && value <= kMax; --number.exponent) value *= 10;
  for (; number.exponent < 0; ++number.exponent) {
    if (value % 10 != 0 && fraction == Fraction::refuse) return std::nullopt;
    value /= 10;
  }
  if (value > kMax) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  if (text == "0") return Duration::zero();
  std::int64_t total = 0;
  do {
    const auto number = take_decimal(text);
    skip_spaces(text);
    const auto* unit = std::ranges::find(kTimeUnits, take(text, text.find_first_of("0123456789. ")), &TimeUnit::name);
    if (!number || unit == std::end(kTimeUnits)) return std::nullopt;
    const auto part = scale(*number, unit->nanoseconds, Fraction::refuse);
    if (!part || *part > kMax - total) return std::nullopt;
    total += *part;
    skip_spaces(text);
  } while (!text.empty());
  return Duration(total);
}

std::optional<Duration> parse_seconds(std::string_view text) {
  if (const auto duration = parse_duration(text)) return duration;
  auto number = take_decimal(text);
  if (!number) return std::nullopt;
  if (!text.empty()) {
    if (text.front() != 'e' && text.front() != 'E') return std::nullopt;
    const auto exponent = whole<std::int8_t>(text.substr(text.substr(1).starts_with('+') ? 2 : 1));
    if (!exponent) return std::nullopt;
    number->exponent += *exponent;
  }
  const auto nanoseconds = scale(*number, kSecond, Fraction::refuse);
  if (!nanoseconds) return std::nullopt;
  return Duration(*nanoseconds);
}

std::optional<std::int64_t> parse_size(std::string_view text) {
  const auto number = take_decimal(text);
  if (!number) return std::nullopt;
  skip_spaces(text);
  std::string unit = lower_case(text);
  if (unit.ends_with('b')) unit.pop_back();
  if (unit.empty()) return scale(*number, 1, Fraction::refuse);
  const std::size_t power = std::string_view("kmgt").find(unit.front());
  if (power == std::string_view::npos || (unit.size() > 1 && unit.substr(1) != "i")) return std::nullopt;
  return scale(*number, std::int64_t{1024} << (10 * power), Fraction::drop);
}

std::optional<std::int64_t> parse_count(std::string_view text) {
  if (text.find('-') != std::string_view::npos) return std::nullopt;
  std::string digits(text);
  std::erase(digits, '_');
  return whole<std::int64_t>(digits);
}

}  // namespace gctail::config
