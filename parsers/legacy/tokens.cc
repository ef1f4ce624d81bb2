#include "parsers/legacy/tokens.h"

#include "parsers/calendar.h"

namespace gctail::legacy {
namespace {

bool read_date(Cursor& cursor, Stamp& stamp) {
  if (cursor.peek(4) != '-') return false;
  Cursor next = cursor;
  const auto date = read_iso_time(next);
  // The colon may come after another thread's stamp.
  if (!date || !(next.eat(':') || is_digit(next.peek()))) return false;
  stamp.time = date->time;
  stamp.zone_unknown = !date->has_zone;
  cursor = next;
  return true;
}

bool read_uptime(Cursor& cursor, Stamp& stamp) {
  Cursor next = cursor;
  auto uptime = next.decimal(kSecond);
  if (!uptime) return false;
  // JDK 1.4.0 prints the first few microseconds with an exponent, and whole seconds without a fraction.
  if (next.eat("e-") && next.integer()) uptime = 0;
  const std::size_t size = cursor.left() - next.left();
  const bool has_millis = size > 4 && !is_digit(cursor.peek(size - 4));
  if (!next.eat(':') || !(has_millis || next.sees(" ["))) return false;
  stamp.uptime = uptime;
  cursor = next;
  return true;
}

bool read_gc_id(Cursor& cursor, Stamp& stamp) {
  Cursor next = cursor;
  const auto id = next.eat('#') ? next.integer() : std::nullopt;
  if (!id || !next.eat(':')) return false;
  stamp.gc_id = id;
  cursor = next;
  return true;
}

std::optional<Bytes> read_capacity(Cursor& cursor) {
  Cursor next = cursor;
  if (!next.eat('(')) return std::nullopt;
  const auto capacity = next.size();
  if (!capacity || !next.eat(')')) return std::nullopt;
  cursor = next;
  return capacity;
}

}  // namespace

bool read_stamp(Cursor& cursor, Stamp& stamp) {
  bool found = false;
  while (is_digit(cursor.peek()) ? read_date(cursor, stamp) || read_uptime(cursor, stamp) : read_gc_id(cursor, stamp)) {
    found = true;
    cursor.skip_spaces();
  }
  return found;
}

bool read_sizes(Cursor& cursor, Usage& usage) {
  Cursor next = cursor;
  const auto first = next.size();
  if (!first) return false;
  const auto capacity = read_capacity(next);
  if (next.eat("->")) {
    const auto after = next.size();
    if (!after) return false;
    usage = {.before = first, .after = after, .committed = read_capacity(next)};
  } else {
    if (!capacity) return false;
    usage = {.after = first, .committed = capacity};
  }
  cursor = next;
  return true;
}

std::optional<std::string_view> read_parenthesised(Cursor& cursor) {
  constexpr std::size_t kLongest = 64;
  const std::string_view text = cursor.rest().substr(0, kLongest);
  std::size_t end = text.find(')');
  if (end != std::string_view::npos && end > 0 && text[end - 1] == '(') end = text.find(')', end + 1);  // System.gc()
  if (end == std::string_view::npos) return std::nullopt;
  cursor.advance(end + 1);
  return text.substr(0, end);
}

}  // namespace gctail::legacy
