#include "parsers/legacy/tokens.h"

#include "parsers/scan_pattern.h"

namespace gctail::legacy {
namespace {

bool read_date(Cursor& cursor, IsoTimeReader& dates, Stamp& stamp) {
  Cursor next = cursor;
  IsoTime date;
  // The colon may come after another thread's stamp.
  if (next.peek(4) != '-' || !dates.read(next, date) || !(next.eat(':') || is_digit(next.peek()))) return false;
  stamp.time = date.time;
  stamp.zone_unknown = !date.has_zone;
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

Optional<Bytes> read_capacity(Cursor& cursor) {
  Cursor next = cursor;
  const auto capacity = next.eat('(') ? next.size() : std::nullopt;
  if (!capacity || !next.eat(')')) return std::nullopt;
  cursor = next;
  return capacity;
}

}  // namespace

// Reads the usual date and uptime directly, and leaves anything else to read_any().
bool StampReader::read(Cursor& cursor, Stamp& stamp) {
  Cursor next = cursor;
  Nanos time = 0;
  const bool dated = next.peek(4) == '-';
  if (dated && !(dates_.read_again(next, time) && next.eat(": "))) return read_any(cursor, stamp);
  const std::size_t left = next.left();
  const auto [has_uptime, uptime] = match<"{s.3}: ">(next);
  // Unless a bracket follows, only three decimals show that a number is an uptime.
  const bool is_uptime = next.peek() == '[' || (left - next.left() > 6 && !is_digit(next.data()[-6]));
  // Anything but a letter or a bracket may begin more of the stamp: a GC id, or another thread's stamp.
  if (next.peek() < 'A' || !(has_uptime ? is_uptime : dated)) return read_any(cursor, stamp);
  if (dated) {
    stamp.time = time;
    stamp.zone_unknown = false;
  }
  if (has_uptime) stamp.uptime = uptime;
  cursor = next;
  return true;
}

// If this were inlined, read() would save registers for it on every stamp.
[[gnu::noinline]] bool StampReader::read_any(Cursor& cursor, Stamp& stamp) {
  bool found = false;
  while (is_digit(cursor.peek()) ? read_date(cursor, dates_, stamp) || read_uptime(cursor, stamp)
                                 : read_gc_id(cursor, stamp)) {
    found = true;
    cursor.skip_spaces();
  }
  return found;
}

bool read_sizes(Cursor& cursor, Usage& usage) {
  Cursor next = cursor;
  const auto first = next.size();
  if (!first) return false;
  const auto first_capacity = read_capacity(next);
  if (next.eat("->")) {
    const auto after = next.size();
    if (!after) return false;
    usage = {first, after, read_capacity(next)};
  } else {
    if (!first_capacity) return false;
    usage = {.after = first, .committed = first_capacity};
  }
  cursor = next;
  return true;
}

std::optional<std::string_view> read_parenthesised(Cursor& cursor) {
  constexpr std::size_t kLongest = 64;
  const std::string_view text = cursor.rest().substr(0, kLongest);
  Cursor near(text);
  const auto first = near.until(')');
  if (!first || (first->ends_with('(') && !near.until(')'))) return std::nullopt;  // System.gc()
  cursor.pass(text.size() - near.left());
  return text.substr(0, text.size() - near.left() - 1);
}

}  // namespace gctail::legacy
