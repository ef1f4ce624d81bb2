#include "parsers/legacy/tokens.h"

#include <cstring>

#include "parsers/calendar.h"

namespace gctail::legacy {
namespace {

constexpr std::size_t kSecondsAt = 17;
constexpr std::size_t kZoneAt = 23;

bool read_uptime(Cursor& cursor, Stamp& stamp) {
  Cursor next = look_ahead(cursor);
  Nanos uptime = 0;
  if (!read_decimal<3, kSecond>(next, uptime)) return false;
  // JDK 1.4.0 prints the first few microseconds with an exponent, and whole seconds without a fraction.
  if (next.eat("e-") && next.integer()) uptime = 0;
  const std::size_t size = cursor.left() - next.left();
  const bool has_millis = size > 4 && !is_digit(cursor.peek(size - 4));
  if (!next.eat(':') || !(has_millis || next.sees(" ["))) return false;
  stamp.uptime = uptime;
  catch_up(cursor, next);
  return true;
}

bool read_gc_id(Cursor& cursor, Stamp& stamp) {
  Cursor next = look_ahead(cursor);
  const auto id = next.eat('#') ? next.integer() : std::nullopt;
  if (!id || !next.eat(':')) return false;
  stamp.gc_id = id;
  catch_up(cursor, next);
  return true;
}

// All but G1's sizes are whole kilobytes.
[[gnu::always_inline]] inline bool read_size(Cursor& cursor, Bytes& size) {
  constexpr std::size_t kMaxDigits = 12;
  std::size_t digits = 0;
  size = 0;
  for (; digits < kMaxDigits && is_digit(cursor.peek(digits)); ++digits) size = size * 10 + (cursor.peek(digits) - '0');
  if (digits > 0 && cursor.peek(digits) == 'K' && cursor.peek(digits + 1) != 'B') {
    size *= kKiB;
    cursor.advance(digits + 1);
    return true;
  }
  if (digits == 0) return false;
  const auto general = cursor.size();
  size = general.value_or(0);
  return general.has_value();
}

[[gnu::always_inline]] inline bool read_capacity(Cursor& cursor, Bytes& capacity) {
  Cursor next = look_ahead(cursor);
  if (!next.eat('(') || !read_size(next, capacity) || !next.eat(')')) return false;
  catch_up(cursor, next);
  return true;
}

}  // namespace

bool StampReader::read_date(Cursor& cursor, Stamp& stamp) {
  if (cursor.peek(4) != '-') return false;
  const std::string_view text = cursor.rest();
  if (text.size() >= kDateSize && date_.back() == ':' && std::memcmp(text.data(), date_.data(), kSecondsAt) == 0 &&
      std::memcmp(&text[kZoneAt], &date_[kZoneAt], kDateSize - kZoneAt) == 0) {
    Cursor seconds(text.substr(kSecondsAt, kZoneAt - kSecondsAt + 1));
    if (Nanos since = 0; text[kSecondsAt + 2] == '.' && read_decimal<3, kSecond>(seconds, since) &&
                         seconds.left() == 1 && since < 60 * kSecond) {
      stamp.time = minute_ + since;
      stamp.zone_unknown = false;
      cursor.advance(kDateSize);
      return true;
    }
  }

  Cursor next = look_ahead(cursor);
  const auto date = read_iso_time(next);
  // The colon may come after another thread's stamp.
  if (!date || !(next.eat(':') || is_digit(next.peek()))) return false;
  stamp.time = date->time;
  stamp.zone_unknown = !date->has_zone;
  if (date->has_zone && text.size() - next.left() == kDateSize && (text[kZoneAt] == '+' || text[kZoneAt] == '-')) {
    text.copy(date_.data(), kDateSize);
    minute_ = date->time - Cursor(text.substr(kSecondsAt)).decimal(kSecond).value_or(0);
  }
  catch_up(cursor, next);
  return true;
}

[[gnu::flatten]] bool StampReader::read(Cursor& cursor, Stamp& stamp) {
  bool found = false;
  while (is_digit(cursor.peek()) ? read_date(cursor, stamp) || read_uptime(cursor, stamp)
                                 : cursor.peek() == '#' && read_gc_id(cursor, stamp)) {
    found = true;
    cursor.skip_spaces();
  }
  return found;
}

[[gnu::flatten]] bool read_sizes(Cursor& cursor, Usage& usage) {
  Cursor next = look_ahead(cursor);
  Bytes first = 0;
  Bytes capacity = 0;
  if (!read_size(next, first)) return false;
  bool has_capacity = read_capacity(next, capacity);
  if (next.eat("->")) {
    Bytes after = 0;
    if (!read_size(next, after)) return false;
    has_capacity = read_capacity(next, capacity);
    usage.before = first;
    usage.after = after;
  } else {
    if (!has_capacity) return false;
    usage.before.reset();
    usage.after = first;
  }
  usage.committed.reset();
  if (has_capacity) usage.committed = capacity;
  catch_up(cursor, next);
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
