// What the lines of one collection have in common after the head of their prefix.
//
//   [81.204s][info][gc,heap     ] GC(12) Eden regions: 44->0(46)
//            `------'           `-------'
//
// Only the later tags differ, and they are padded to one width. So a line with the same bytes at both ends has the same
// level, topic and GC id, and two comparisons stand in for reading them. This is a cache.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "parsers/unified/decorations.h"

namespace gctail::unified {

class KnownLead {
 public:
  // `size` reaches to the end of "GC(12) ".
  void remember(std::string_view line, const Prefix& prefix, std::size_t size, std::int64_t gc_id) {
    forget();
    const bool tagged = prefix.tags.starts_with("gc");
    if (prefix.size < 2 || (!tagged && prefix.topic != Topic::untagged)) return;
    tags_at_ = tagged ? static_cast<std::size_t>(prefix.tags.data() - line.data()) : 0;
    const std::size_t closing_at = prefix.size - 2;
    const std::size_t opening_end = tagged ? tags_at_ + 2 : prefix.size;
    if (!opening_.take(line, prefix.head_size, opening_end) || !closing_.take(line, closing_at, size)) return;
    prefix_ = prefix;
    size_ = size;
    gc_id_ = gc_id;
    shortest_line_ = std::max(closing_at, prefix.head_size) + Mark::kSize;
  }

  void forget() { shortest_line_ = std::string_view::npos; }

  // The head is not looked at.
  bool fits(std::string_view line) const {
    if (line.size() < shortest_line_) return false;
    if (!opening_.is_in(line) || !closing_.is_in(line)) return false;
    const char after_gc = line[tags_at_ + 2];
    return tags_at_ == 0 || after_gc == ',' || after_gc == ' ' || after_gc == ']';
  }

  // For a line that fits.
  const Prefix& prefix_of(std::string_view line) {
    prefix_.tags = {line.data() + tags_at_, prefix_.tags.size()};
    return prefix_;
  }

  std::size_t size() const { return size_; }
  std::int64_t gc_id() const { return gc_id_; }

 private:
  // Some bytes at a fixed place in a line.
  class Mark {
   public:
    static constexpr std::size_t kSize = 16;

    bool take(std::string_view line, std::size_t from, std::size_t to) {
      static constexpr std::string_view kOnesThenZeros{
          "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0",
          2 * kSize};
      if (to - from > kSize || line.size() < from + kSize) return false;
      at_ = from;
      text_ = words_at(&line[from]);
      mask_ = words_at(&kOnesThenZeros[kSize - (to - from)]);
      return true;
    }

    bool is_in(std::string_view line) const {
      const Words found = words_at(&line[at_]);
      return (((found[0] ^ text_[0]) & mask_[0]) | ((found[1] ^ text_[1]) & mask_[1])) == 0;
    }

   private:
    using Words = std::array<std::uint64_t, 2>;

    static Words words_at(const char* bytes) {
      Words words;
      std::memcpy(words.data(), bytes, kSize);
      return words;
    }

    std::size_t at_ = 0;
    Words text_{};
    Words mask_{};
  };

  std::size_t shortest_line_ = std::string_view::npos;  // that both marks lie within; none while nothing is known
  Mark opening_;
  Mark closing_;
  std::size_t tags_at_ = 0;
  std::size_t size_ = 0;
  std::int64_t gc_id_ = 0;
  Prefix prefix_;
};

}  // namespace gctail::unified
