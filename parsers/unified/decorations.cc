#include "parsers/unified/decorations.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "parsers/calendar.h"
#include "parsers/cursor.h"

namespace gctail::unified {
namespace {

constexpr std::size_t kWordSize = sizeof(std::uint64_t);
constexpr std::int64_t kEpochMillis = 1'000'000'000'000;  // a time since 2001, or an uptime of 31 years
constexpr std::int64_t kMaxMillis = 4'102'444'800'000;    // 2100

// In the order in which the JVM prints them.
enum class Field : std::uint8_t { time, seconds, millis, nanos, host, id, none };

// A lone word is a host name unless it is one of these: a level of any logger, or a tag that the JVM uses alone.
constexpr std::string_view kNoHostNames[] = {
    "trace",      "debug",    "info",      "warning",     "error",       "TRACE",       "DEBUG",     "INFO",
    "WARN",       "WARNING",  "ERROR",     "FATAL",       "gc",          "safepoint",   "aot",       "arguments",
    "attach",     "cds",      "class",     "codecache",   "compilation", "dcmd",        "handshake", "deoptimization",
    "exceptions", "heapdump", "itables",   "jfr",         "jit",         "jni",         "jvmti",     "biasedlocking",
    "library",    "logging",  "metaspace", "methodlinks", "module",      "nmt",         "os",        "monitorinflation",
    "oopstorage", "pagesize", "redefine",  "startuptime", "stringdedup", "stringtable", "thread",    "symboltable",
    "vmthread",   "vtables",  "stackwalk", "vmoperation", "verification"};

bool is_host_name(std::string_view text) {
  const auto allowed = [](char byte) {
    const char lower = static_cast<char>(byte | 0x20);
    return (lower >= 'a' && lower <= 'z') || is_digit(byte) || byte == '-' || byte == '.' || byte == '_';
  };
  return !text.empty() && std::ranges::all_of(text, allowed) &&
         std::ranges::find(kNoHostNames, text) == std::end(kNoHostNames);
}

// Goes by the shape alone, never by the value of a digit, so that lines of one shape have one layout.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](char byte, char wanted) {
    if (wanted == '+') return byte == '+' || byte == '-';
    if (wanted == '.') return byte == '.' || byte == ',';
    return wanted == '0' ? is_digit(byte) : byte == wanted;
  });
}

std::string_view after_digits(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of("0123456789"), text.size()));
}

Field field_of(std::string_view padded) {
  const std::string_view text = padded.substr(0, padded.find_last_not_of(' ') + 1);
  if (has_shape(text, "0000-00-00T00:00:00.000+0000")) return Field::time;
  if (const std::string_view unit = after_digits(text); unit.size() < text.size()) {
    if (unit.empty()) return Field::id;
    if (unit == "ms") return Field::millis;
    if (unit == "ns") return Field::nanos;
    if (has_shape(unit, ".000s") || has_shape(unit,
                                              "\xD9\xAB"
                                              "000s"))
      return Field::seconds;
  }
  return is_host_name(padded) ? Field::host : Field::none;
}

Level read_level(Cursor& cursor) {
  Cursor next = cursor;
  Level level = Level::unstated;
  if (next.eat("[info")) {
    level = Level::info;
  } else if (next.eat("[debug")) {
    level = Level::debug;
  } else if (next.eat("[trace")) {
    level = Level::trace;
  } else if (next.eat("[warning")) {
    level = Level::warning;
  } else if (next.eat("[error")) {
    level = Level::error;
  } else {
    return level;
  }
  while (next.eat(' ')) {
  }
  if (!next.eat(']')) return Level::unstated;
  cursor = next;
  return level;
}

Topic topic_of(std::string_view tags) {
  Cursor cursor(tags);
  if (cursor.eat("gc") || cursor.eat("safepoint") || cursor.eat("stringdedup")) {
    return cursor.done() || cursor.peek() == ',' || cursor.peek() == ' ' ? Topic::gc : Topic::other;
  }
  return tags.find_first_not_of(' ') == std::string_view::npos ? Topic::blank : Topic::other;
}

// Reads the level and the tags, which follow the head.
bool read_tail(std::string_view line, std::size_t head_size, Prefix& prefix) {
  Cursor cursor(line);
  cursor.advance(head_size);
  prefix.level = read_level(cursor);
  prefix.topic = Topic::untagged;
  prefix.tags = {};
  if (cursor.eat('[')) {
    const auto tags = cursor.until(']');
    if (!tags) return false;
    prefix.tags = *tags;
    prefix.topic = topic_of(*tags);
  }
  if (!cursor.eat(' ') && !cursor.done()) return false;
  prefix.size = line.size() - cursor.left();
  return true;
}

std::optional<std::int64_t> number_at(std::string_view line, std::size_t offset) {
  return offset == 0 ? std::nullopt : Cursor(line.substr(offset)).integer();
}

}  // namespace

bool Decorations::read(std::string_view line, Prefix& prefix) {
  if (!line.starts_with('[')) {
    prefix = {};
    return true;
  }
  // What passes for other tags after the known head may be more fields of a longer one.
  if (!fits_layout(line) || !read_tail(line, layout_.size, prefix) || prefix.topic == Topic::other) {
    scan(line);
    if (!read_tail(line, layout_.size, prefix)) return false;
  }
  prefix.distinctive = layout_.distinctive || prefix.level != Level::unstated || prefix.topic == Topic::gc;
  return true;
}

bool Decorations::fits_layout(std::string_view line) {
  constexpr std::uint64_t kSixes = 0x0606060606060606;
  constexpr std::uint64_t kCarries = 0x1010101010101010;
  if (!remembered_ || line.size() < word_count_ * kWordSize) return false;
  std::uint64_t changed = 0;
  std::uint64_t misfit = 0;
  for (std::size_t i = 0; i < word_count_; ++i) {
    Word& word = words_[i];
    std::uint64_t text = 0;
    std::memcpy(&text, line.data() + i * kWordSize, kWordSize);
    text &= word.used;
    const std::uint64_t difference = text ^ word.text;
    // A digit's low four bits may change, but not to a value above 9, which adding 6 carries out of them.
    misfit |= (difference & ~word.digits) | (((text & word.digits) + (word.digits & kSixes)) & kCarries);
    changed |= difference;
    word.text = text;
  }
  stale_ |= changed != 0;
  return misfit == 0;
}

void Decorations::scan(std::string_view line) {
  layout_ = {};
  Field last = Field::time;
  Cursor cursor(line);
  while (cursor.eat('[')) {
    const std::size_t offset = line.size() - cursor.left();
    const auto text = cursor.until(']');
    const Field field = text ? field_of(*text) : Field::none;
    if (field == Field::none || field < last || (field == Field::host && last == Field::host)) break;
    const auto append = [&](std::array<std::size_t, 2>& offsets) { offsets[offsets[0] == 0 ? 0 : 1] = offset; };
    if (field == Field::time) layout_.time = offset;
    if (field == Field::seconds) layout_.seconds = offset;
    if (field == Field::millis) append(layout_.millis);
    if (field == Field::nanos) append(layout_.nanos);
    if (field == Field::id) append(layout_.ids);
    layout_.distinctive |= field != Field::host;
    layout_.size = line.size() - cursor.left();
    last = field;
  }
  remember(line.substr(0, layout_.size));
  stale_ = true;
}

void Decorations::remember(std::string_view head) {
  word_count_ = (head.size() + kWordSize - 1) / kWordSize;
  remembered_ = word_count_ <= kMaxWords;
  for (std::size_t i = 0; remembered_ && i < word_count_; ++i) {
    std::array<char, kWordSize> text{};
    std::array<std::uint8_t, kWordSize> used{};
    std::array<std::uint8_t, kWordSize> digits{};
    const std::size_t count = head.copy(text.data(), kWordSize, i * kWordSize);
    for (std::size_t byte = 0; byte < count; ++byte) {
      used[byte] = 0xFF;
      digits[byte] = is_digit(text[byte]) ? 0x0F : 0;
    }
    words_[i] = {std::bit_cast<std::uint64_t>(text), std::bit_cast<std::uint64_t>(used),
                 std::bit_cast<std::uint64_t>(digits)};
  }
}

void Decorations::decode(std::string_view line) {
  stale_ = false;
  head_ = {};
  if (layout_.time != 0) {
    Cursor cursor(line.substr(layout_.time));
    if (const auto time = read_iso_time(cursor)) head_.time = time->time;
  }
  if (layout_.seconds != 0) head_.uptime = Cursor(line.substr(layout_.seconds)).decimal(kSecond);
  for (const std::size_t offset : layout_.millis) {
    const auto millis = number_at(line, offset);
    if (!millis || *millis >= kMaxMillis) continue;
    if (*millis >= kEpochMillis) head_.time = *millis * kMillisecond;
    if (*millis < kMaxQuantity / kMillisecond) head_.uptime = *millis * kMillisecond;
  }
  if (layout_.nanos[1] != 0) head_.uptime = number_at(line, layout_.nanos[1]);
  if (!head_.uptime) head_.lone_nanos = number_at(line, layout_.nanos[0]);
  (layout_.ids[1] != 0 ? head_.pid : head_.lone_id) = number_at(line, layout_.ids[0]);
}

}  // namespace gctail::unified
