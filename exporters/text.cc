#include "exporters/text.h"

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>

namespace gctail {
namespace {

// The length of the printable character that starts `text`, or 0.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  char32_t code = lead & (0x7F >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  // The lowest two-byte character lies above the C1 controls, which terminals obey too.
  constexpr std::array<char32_t, 5> kLowest = {0, 0, 0xA0, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLowest[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

template <class... Arguments>
void append_chars(std::string& out, Arguments... arguments) {
  std::array<char, 32> buffer;
  out.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), arguments...).ptr);
}

}  // namespace

std::string printable(std::string_view text, std::size_t max_bytes) {
  std::string out;
  while (!text.empty() && out.size() < max_bytes) {
    const std::size_t length = printable_length(text);
    out += length > 0 ? text.substr(0, length) : text[0] == '\t' ? " " : "\uFFFD";
    text.remove_prefix(length > 0 ? length : 1);
  }
  return out;
}

std::string iso_time(Nanos time) {
  using std::chrono::floor;
  const auto instant =
      floor<std::chrono::milliseconds>(std::chrono::sys_time<std::chrono::nanoseconds>(std::chrono::nanoseconds(time)));
  const auto day = floor<std::chrono::days>(instant);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(instant - day);
  std::array<char, 96> buffer{};
  std::snprintf(buffer.data(), buffer.size(), "%04d-%02u-%02uT%02ld:%02ld:%02ld.%03ld", static_cast<int>(date.year()),
                static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), clock.hours().count(),
                clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
  return buffer.data();
}

void append_billionths(std::string& out, std::int64_t value) {
  if (value < 0 && value > -kSecond) out += '-';
  append_integer(out, value / kSecond);
  const std::int64_t fraction = std::abs(value % kSecond);
  if (fraction == 0) return;
  const std::size_t point = out.size();
  append_integer(out, kSecond + fraction);  // the leading 1 keeps the zeros, and then becomes the point
  out[point] = '.';
  out.erase(out.find_last_not_of('0') + 1);
}

void append_integer(std::string& out, std::int64_t value) { append_chars(out, value); }

void append_double(std::string& out, double value) {
  constexpr double kLargestExactInteger = 0x1p53;
  if (std::abs(value) < kLargestExactInteger && value == std::trunc(value)) {
    append_integer(out, static_cast<std::int64_t>(value));
  } else {
    append_chars(out, value, std::chars_format::general);
  }
}

}  // namespace gctail
