#include "parsers/calendar.h"

#include <chrono>

namespace gctail {
namespace {

// Returns -1 if the two bytes are not digits.
int two_digits(const Cursor& cursor, std::size_t at) {
  const char tens = cursor.peek(at);
  const char ones = cursor.peek(at + 1);
  return is_digit(tens) && is_digit(ones) ? (tens - '0') * 10 + (ones - '0') : -1;
}

// Returns how far the zone is ahead of UTC.
Optional<Nanos> read_zone(Cursor& cursor) {
  if (cursor.eat('Z')) return 0;
  const char sign = cursor.peek();
  if (sign != '+' && sign != '-') return std::nullopt;
  const std::size_t minutes_at = cursor.peek(3) == ':' ? 4 : 3;
  const int hours = two_digits(cursor, 1);
  const int minutes = two_digits(cursor, minutes_at);
  if (hours < 0 || minutes < 0) return std::nullopt;
  cursor.advance(minutes_at + 2);
  return (sign == '+' ? kSecond : -kSecond) * 60 * (hours * 60 + minutes);
}

}  // namespace

Optional<Nanos> utc_time(int year, int month, int day, int hour, int minute, int second) {
  const auto within = [](int value, int low, int high) { return value >= low && value <= high; };
  if (!within(year, 1970, 2099) || !within(month, 1, 12) || !within(day, 1, 31)) return std::nullopt;
  if (!within(hour, 0, 23) || !within(minute, 0, 59) || !within(second, 0, 60)) return std::nullopt;
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  return (((days * 24 + hour) * 60 + minute) * 60 + second) * kSecond;
}

std::optional<IsoTime> read_iso_time(Cursor& cursor) {
  Cursor next = cursor;
  if (next.peek(4) != '-' || next.peek(7) != '-' || next.peek(10) != 'T' || next.peek(13) != ':' ||
      next.peek(16) != ':' || two_digits(next, 2) < 0 || is_digit(next.peek(19))) {
    return std::nullopt;
  }
  const auto second = utc_time(two_digits(next, 0) * 100 + two_digits(next, 2), two_digits(next, 5),
                               two_digits(next, 8), two_digits(next, 11), two_digits(next, 14), two_digits(next, 17));
  if (!second) return std::nullopt;
  const Nanos minute = *second - two_digits(next, 17) * kSecond;
  next.advance(17);
  const Nanos local = minute + next.decimal(kSecond).value_or(0);
  const auto zone = read_zone(next);
  cursor = next;
  return IsoTime{.time = local - zone.value_or(0), .has_zone = zone.has_value()};
}

std::size_t IsoTimeReader::read_anew(std::string_view text, IsoTime& time) {
  Cursor cursor(text);
  const auto found = read_iso_time(cursor);
  if (!found) return 0;
  time = *found;
  const std::size_t length = text.size() - cursor.left();
  if (length == kSize && (text[kZoneAt] == '+' || text[kZoneAt] == '-')) {
    text.copy(last_.data(), kSize);
    minute_ = time.time - Cursor(text.substr(kSecondsAt)).decimal(kSecond).value_or(0);
  }
  return length;
}

}  // namespace gctail
