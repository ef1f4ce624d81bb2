// The lead of a line: all that stands before its message.
//
//   [81.204s][info][gc,heap     ] GC(12) Eden regions: 44->0(46)
//   `--- opening ----'          `-------' closing
//
// The lines of a collection differ there in their later tags, which are padded to one width, and now and then in the
// digits of the head. So a line is compared with the last at both ends of its lead, and only what differs is read.
// All that is kept here is a cache.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/swar.h"
#include "model/events.h"
#include "parsers/unified/decorations.h"

namespace gctail::unified {

struct Lead {
  Prefix prefix;
  Stamp at;
  Optional<std::int64_t> lone_id;
  bool uptime_is_ambiguous = false;
  bool followed = false;  // the head's figures are here, and the run has seen them and the id

  void forget_head() {
    at.time.reset();
    at.uptime.reset();
    lone_id.reset();
    uptime_is_ambiguous = followed = false;
  }
};

class LeadReader {
 public:
  // For a line with a GC id whose lead has the form of the last. False where it must be read anew.
  [[gnu::always_inline]] bool read_again(std::string_view line) {
    if (line.size() < shortest_line_) return false;
    const char* const text = line.data();
    if (!same_bytes(text, opening_.data(), opening_size_)) {
      if (!read_new_head(line)) return false;
    }
    if (!same_bytes(text + closing_at_, closing_.data(), size_ - closing_at_)) {
      if (!read_new_id(line)) return false;
    }
    if (lead_.prefix.topic == Topic::untagged) return true;
    lead_.prefix.tags = {text + opening_size_ - kFirstTag.size(), lead_.prefix.tags.size()};
    const char after_first_tag = text[opening_size_];
    if (after_first_tag == ',') return true;
    return after_first_tag == ' ' || after_first_tag == ']';
  }

  // False where the line opens with a bracket that no JVM wrote.
  bool read_anew(std::string_view line);

  // These are of the line that was last read. The lead gets no figure here but the GC id.
  Lead& lead() { return lead_; }
  std::size_t size() const { return size_; }
  const Head& head(std::string_view line) { return decorations_.head(line); }

 private:
  static constexpr std::string_view kFirstTag = "gc";
  static constexpr std::size_t kNoLine = std::string_view::npos;

  bool read_new_head(std::string_view line);
  bool read_new_id(std::string_view line);
  void remember(std::string_view text);

  Lead lead_;
  std::size_t size_ = 0;
  std::size_t shortest_line_ = kNoLine;  // that the last lead can be compared with
  std::size_t opening_size_ = 0;
  std::size_t closing_at_ = 0;
  std::array<char, 144> opening_{};
  std::array<char, 24> closing_{};
  Decorations decorations_;
};

}  // namespace gctail::unified
