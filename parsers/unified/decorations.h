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

#include "model/events.h"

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
  Level level = Level::unstated;
  Topic topic = Topic::untagged;
  std::string_view tags;  // with their padding
  // It has a field that only a JVM writes. A host name alone could be any program's "[main]".
  bool distinctive = false;
};

// The numbers in a head.
struct Head {
  std::optional<Nanos> time;
  std::optional<Nanos> uptime;
  std::optional<Nanos> lone_nanos;      // the uptime or the machine's monotonic clock: they look alike
  std::optional<std::int64_t> pid;      // known only where a thread id follows it
  std::optional<std::int64_t> lone_id;  // of the process or of the thread
};

class Decorations {
 public:
  // False where the line opens with a bracket that no JVM wrote.
  bool read(std::string_view line, Prefix& prefix);

  // For the line that was last read, if that has a prefix.
  const Head& head(std::string_view line) {
    if (stale_) decode(line);
    return head_;
  }

 private:
  static constexpr std::size_t kMaxWords = 16;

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
  struct Word {
    std::uint64_t text = 0;
    std::uint64_t used = 0;    // 0xFF in each byte of the head
    std::uint64_t digits = 0;  // 0x0F in each byte that is a digit
  };

  bool fits_layout(std::string_view line);
  void scan(std::string_view line);
  void remember(std::string_view head);
  void decode(std::string_view line);

  Layout layout_;
  std::array<Word, kMaxWords> words_{};
  std::size_t word_count_ = 0;
  bool remembered_ = false;
  bool stale_ = true;
  Head head_;
};

}  // namespace gctail::unified
