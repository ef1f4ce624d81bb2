#include "parsers/unified/decorations.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/cursor.h"
#include "parsers/calendar.h"
#include "parsers/form.h"

namespace gctail::unified {
namespace {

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

Optional<std::int64_t> number_at(std::string_view line, std::size_t offset) {
  return offset == 0 ? std::nullopt : Cursor(line.substr(offset)).integer();
}

}  // namespace

bool Decorations::read_anew(std::string_view line, Prefix& prefix) {
  scan(line);
  prefix = {};
  return read_tail(line, prefix);
}

void Decorations::scan(std::string_view line) {
  layout_ = {};
  head_ = {};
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
  const std::size_t word_count = (head.size() + kWordSize - 1) / kWordSize;
  word_bytes_ = word_count <= kMaxWords ? word_count * kWordSize : kNoWords;
  for (std::size_t i = 0; i < std::min(word_count, kMaxWords); ++i) {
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
  if (layout_.time != 0) {
    Cursor cursor(line);
    cursor.pass(layout_.time);
    IsoTime time;
    head_.time.reset();
    if (times_.read(cursor, time)) head_.time = time.time;
  }
  if (layout_.seconds != 0) {
    Cursor cursor(line);
    cursor.pass(layout_.seconds);
    const auto [usual, uptime] = match<"{s.3}s">(cursor);
    head_.uptime = usual ? uptime : cursor.decimal(kSecond);
  }
  if (layout_.millis[0] != 0 || layout_.nanos[0] != 0) decode_counters(line);
  if (layout_.ids[0] != 0) (layout_.ids[1] != 0 ? head_.pid : head_.lone_id) = number_at(line, layout_.ids[0]);
}

void Decorations::decode_counters(std::string_view line) {
  if (layout_.time == 0) head_.time.reset();
  if (layout_.seconds == 0) head_.uptime.reset();
  for (const std::size_t offset : layout_.millis) {
    const auto millis = number_at(line, offset);
    if (!millis || *millis >= kMaxMillis) continue;
    if (*millis >= kEpochMillis) head_.time = *millis * kMillisecond;
    if (*millis < kMaxQuantity / kMillisecond) head_.uptime = *millis * kMillisecond;
  }
  if (layout_.nanos[1] != 0) head_.uptime = number_at(line, layout_.nanos[1]);
  head_.lone_nanos = head_.uptime ? std::nullopt : number_at(line, layout_.nanos[0]);
}

}  // namespace gctail::unified
