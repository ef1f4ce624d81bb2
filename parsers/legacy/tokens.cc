#include "parsers/legacy/tokens.h"

#include <algorithm>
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

// Cursor::size(), and quicker for whole kilobytes and for G1's megabytes and kilobytes with one decimal.
[[gnu::always_inline]] inline bool read_size(Cursor& cursor, Bytes& size) {
  constexpr std::size_t kMaxDigits = 9;
  const std::string_view text = cursor.rest();
  const std::size_t most = std::min(text.size(), kMaxDigits);
  std::size_t at = 0;
  Bytes whole = 0;
  for (; at < most && is_digit(text[at]); ++at) whole = whole * 10 + (text[at] - '0');
  if (at == 0) return false;
  if (at + 1 < text.size() && text[at] == 'K' && text[at + 1] != 'B') {
    size = whole * kKiB;
    cursor.advance(at + 1);
    return true;
  }
  if (at + 3 < text.size() && text[at] == '.' && is_digit(text[at + 1]) && text[at + 3] != 'B' &&
      (text[at + 2] == 'K' || text[at + 2] == 'M')) {
    size = ((whole * 10 + (text[at + 1] - '0')) * (text[at + 2] == 'K' ? kKiB : kMiB) + 5) / 10;
    cursor.advance(at + 3);
    return true;
  }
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
    const auto digit = [&](std::size_t at) { return static_cast<unsigned>(text[kSecondsAt + at] - '0'); };
    if (digit(0) < 6 && text[kSecondsAt + 2] == '.' && std::max({digit(1), digit(3), digit(4), digit(5)}) < 10) {
      stamp.time =
          minute_ + (digit(0) * 10'000 + digit(1) * 1'000 + digit(3) * 100 + digit(4) * 10 + digit(5)) * kMillisecond;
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
