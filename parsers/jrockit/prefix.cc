#include "parsers/jrockit/prefix.h"

#include "parsers/text_date.h"

namespace gctail::jrockit {
namespace {

constexpr int kMaxBrackets = 8;
constexpr std::size_t kDateLength = 24;
constexpr std::size_t kEpochMillisLength = 13;

}  // namespace

Stamp MessagePrefix::stamp(Optional<Nanos> uptime) const {
  const auto time = epoch_time ? epoch_time : read_text_date(date);
  return {.time = time, .uptime = uptime, .gc_id = number, .zone_unknown = time && !epoch_time};
}

MessagePrefix read_prefix(Cursor& cursor) {
  MessagePrefix prefix;
  for (int count = 0; count < kMaxBrackets && cursor.eat('['); ++count) {
    const std::string_view text = cursor.until(']').value_or("");
    if (text == "memory ") prefix.module = Module::memory;
    if (text == "gcpause") prefix.module = Module::gcpause;
    prefix.debug |= text == "DEBUG" || text == "TRACE";
    if (text.size() == kDateLength) prefix.date = text;
    // Only times up to the year 2096 are taken, so that they fit in nanoseconds.
    if (text.size() == kEpochMillisLength && text.front() < '4') {
      if (const auto millis = Cursor(text).integer()) prefix.epoch_time = *millis * kMillisecond;
    }
  }
  cursor.skip_spaces();
  if (cursor.sees("[YC#") || cursor.sees("[OC#")) {
    prefix.generation = cursor.peek(1) == 'Y' ? Generation::young : Generation::old;
    cursor.advance(4);
    prefix.number = cursor.integer();
    cursor.eat("] ");
  }
  return prefix;
}

}  // namespace gctail::jrockit
