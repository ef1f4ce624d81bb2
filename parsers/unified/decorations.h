// The bracketed prefix of a unified log line.
//
//   [2026-03-01T10:15:00.123+0100][81.204s][host][4711][4713][info][gc,heap     ] message
//   `------------------------ head ------------------------'
//
// Any field may be missing, the order is fixed, and both the choice and the padding can change from line to line.
// From one line to the next the head nearly always differs in digits alone, so its layout is kept and checked eight
// bytes at a time, and its numbers are decoded only when asked for and changed. All that is kept here is a cache.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/cursor.h"
#include "base/swar.h"
#include "base/units.h"
#include "parsers/calendar.h"

namespace gctail::unified {

enum class Level : std::uint8_t { unstated, trace, debug, info, warning, error };

enum class Topic : std::uint8_t {
  untagged,
  gc,     // the collector's tags, or the safepoint's
  blank,  // a notice of the logger itself, or a later line of a long message
  other,
};

struct Prefix {
  std::size_t size = 0;
  std::size_t head_size = 0;
  Level level = Level::unstated;
  Topic topic = Topic::untagged;
  std::string_view tags;  // with their padding
  // It has a field that only a JVM writes. A host name alone could be any program's "[main]".
  bool distinctive = false;
};

// The numbers in a head.
struct Head {
  Optional<Nanos> time;
  Optional<Nanos> uptime;
  Optional<Nanos> lone_nanos;      // the uptime or the machine's monotonic clock: they look alike
  Optional<std::int64_t> pid;      // known only where a thread id follows it
  Optional<std::int64_t> lone_id;  // of the process or of the thread
};

class Decorations {
 public:
  // Fills an empty `prefix`. False where the line opens with a bracket that no JVM wrote.
  bool read(std::string_view line, Prefix& prefix) {
    if (!line.starts_with('[')) return true;
    // What passes for other tags after the known head may be more fields of a longer one.
    return (fits_layout(line) && read_tail(line, prefix) && prefix.topic != Topic::other) || read_anew(line, prefix);
  }

  // Whether the head differs from the last one in digits alone. It then counts as read.
  bool fits_layout(std::string_view line);

  // For the line that was last read, if that has a prefix.
  const Head& head(std::string_view line) {
    if (stale_) decode(line);
    return head_;
  }

 private:
  static constexpr std::size_t kMaxWords = 16;
  static constexpr std::size_t kNoWords = std::string_view::npos;

  // Where each field's text begins; 0 for none.
  struct Layout {
    std::size_t size = 0;
    std::size_t time = 0;
    std::size_t seconds = 0;
    std::array<std::size_t, 2> millis{};
    std::array<std::size_t, 2> nanos{};
    std::array<std::size_t, 2> ids{};
    bool distinctive = false;
  };
  struct HeadWord {
    Word text = 0;
    Word used = 0;    // 0xFF in each byte of the head
    Word digits = 0;  // 0x0F in each byte that is a digit
  };

  static Level read_level(Cursor& cursor);
  static Topic topic_of(std::string_view tags);
  bool read_tail(std::string_view line, Prefix& prefix) const;
  bool read_anew(std::string_view line, Prefix& prefix);
  void scan(std::string_view line);
  void remember(std::string_view head);
  void decode(std::string_view line);
  void decode_counters(std::string_view line);

  Layout layout_;
  std::array<HeadWord, kMaxWords> words_{};
  std::size_t word_bytes_ = kNoWords;  // the head's size, rounded up to whole words
  bool stale_ = true;
  Head head_;
  IsoTimeReader times_;
};

inline bool Decorations::fits_layout(std::string_view line) {
  if (line.size() < word_bytes_) return false;
  HeadWord* word = words_.data();
  for (const char *next = line.data(), *end = next + word_bytes_; next != end; next += kWordSize, ++word) {
    const Word text = unit_at<Word>(next) & word->used;
    if (text == word->text) continue;
    // A digit's low four bits may change, but not to a value above 9, which adding 6 carries out of them.
    const Word above_nine = ((text & word->digits) + (word->digits & each_byte(6))) & each_byte(0x10);
    if ((((text ^ word->text) & ~word->digits) | above_nine) != 0) return false;
    word->text = text;
    stale_ = true;
  }
  return true;
}

inline Level Decorations::read_level(Cursor& cursor) {
  if (cursor.eat("[info]")) return Level::info;
  Cursor next = cursor;
  Level level = Level::unstated;
  switch (next.peek(1)) {
    case 'i':
      if (next.eat("[info")) level = Level::info;
      break;
    case 'd':
      if (next.eat("[debug")) level = Level::debug;
      break;
    case 't':
      if (next.eat("[trace")) level = Level::trace;
      break;
    case 'w':
      if (next.eat("[warning")) level = Level::warning;
      break;
    case 'e':
      if (next.eat("[error")) level = Level::error;
      break;
    default: return level;
  }
  next.skip_spaces();
  if (level == Level::unstated || !next.eat(']')) return Level::unstated;
  cursor = next;
  return level;
}

inline Topic Decorations::topic_of(std::string_view tags) {
  Cursor cursor(tags);
  if (cursor.eat("gc") || cursor.eat("safepoint") || cursor.eat("stringdedup")) {
    return cursor.done() || cursor.peek() == ',' || cursor.peek() == ' ' ? Topic::gc : Topic::other;
  }
  cursor.skip_spaces();
  return cursor.done() ? Topic::blank : Topic::other;
}

// Reads the level and the tags, which follow the head.
inline bool Decorations::read_tail(std::string_view line, Prefix& prefix) const {
  line.remove_prefix(layout_.size);
  Cursor cursor(line);
  prefix.level = read_level(cursor);
  if (cursor.eat('[')) {
    const std::string_view rest = cursor.rest();
    if (!cursor.until(']')) return false;
    const std::string_view tags(rest.data(), rest.size() - cursor.left() - 1);
    prefix.tags = tags;
    prefix.topic = topic_of(tags);
  }
  if (!cursor.eat(' ') && !cursor.done()) return false;
  prefix.head_size = layout_.size;
  prefix.size = layout_.size + line.size() - cursor.left();
  prefix.distinctive = layout_.distinctive || prefix.level != Level::unstated || prefix.topic == Topic::gc;
  return true;
}

}  // namespace gctail::unified
