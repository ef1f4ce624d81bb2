#include "parsers/text_date.h"

#include "parsers/calendar.h"

namespace gctail {
namespace {

// Returns 0 if there is no month.
int read_month(Cursor& cursor) {
  constexpr std::string_view kMonths[] = {"Jan ", "Feb ", "Mar ", "Apr ", "May ", "Jun ",
                                          "Jul ", "Aug ", "Sep ", "Oct ", "Nov ", "Dec "};
  for (int month = 1; month <= 12; ++month) {
    if (cursor.eat(kMonths[month - 1])) return month;
  }
  return 0;
}

// Returns -1 if there is no number.
int read_field(Cursor& cursor) {
  cursor.eat(':');
  cursor.skip_spaces();
  const auto value = cursor.integer();
  return value && *value < 10'000 ? static_cast<int>(*value) : -1;
}

}  // namespace

Optional<Nanos> read_text_date(std::string_view text) {
  Cursor cursor(text);
  if (cursor.peek(3) != ' ') return std::nullopt;
  int month = read_month(cursor);
  if (month == 0) {
    cursor.advance(4);
    month = read_month(cursor);
  }
  const int day = read_field(cursor);
  const int hour = read_field(cursor);
  const int minute = read_field(cursor);
  const int second = read_field(cursor);
  return utc_time(read_field(cursor), month, day, hour, minute, second);
}

}  // namespace gctail
