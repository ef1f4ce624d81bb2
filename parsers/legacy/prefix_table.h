// A table of rows with a `prefix` member, built at compile time. find() returns the row with the longest prefix that
// the text begins with: given the rows "GC" and "GC pause", the text "GC pause (young)" finds the second.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/cursor.h"
#include "base/swar.h"

namespace gctail::legacy {

template <class Row, std::size_t Size>
class PrefixTable {
 public:
  consteval explicit PrefixTable(const Row (&rows)[Size]) : rows_(std::to_array(rows)) {
    std::sort(rows_.begin(), rows_.end(), [](const Row& a, const Row& b) {
      return group_of(a) != group_of(b) ? group_of(a) < group_of(b) : a.prefix.size() > b.prefix.size();
    });
    for (std::size_t i = 0; i < Size; ++i) {
      heads_[i] = head_of(rows_[i].prefix);
      for (std::size_t group = group_of(rows_[i]) + 1; group < starts_.size(); ++group) ++starts_[group];
    }
  }

  [[gnu::always_inline]] const Row* find(Cursor text) const {
    const Word head = first_word(text.rest());
    const Row* const row = find_in(hash_of(head), head, text);
    return row != nullptr ? row : find_in(kShortRows, head, text);
  }

 private:
  // Rows are grouped by a hash of their first four bytes. The last group has those with fewer.
  static constexpr std::size_t kShortRows = 256;

  // The first eight bytes of a prefix, and a mask of those that it has.
  struct FirstWord {
    Word text = 0;
    Word used = 0;
  };

  static constexpr std::size_t hash_of(Word head) { return static_cast<std::uint32_t>(head) * 0x9E3779B1 >> 24; }
  static constexpr FirstWord head_of(std::string_view prefix) {
    FirstWord head;
    for (std::size_t at = 0; at < std::min(prefix.size(), kWordSize); ++at) {
      head.text |= Word{static_cast<unsigned char>(prefix[at])} << 8 * at;
      head.used |= Word{0xFF} << 8 * at;
    }
    return head;
  }
  static constexpr std::size_t group_of(const Row& row) {
    return row.prefix.size() < sizeof(std::uint32_t) ? kShortRows : hash_of(head_of(row.prefix).text);
  }

  // Compares what follows the first word. Unlike same_bytes() it makes no call, so find() need not save registers.
  [[gnu::always_inline]] static bool has_rest_of(std::string_view prefix, Cursor text) {
    if (!text.has(prefix.size())) return false;
    for (std::ptrdiff_t at = std::ssize(prefix) - std::ptrdiff_t{kWordSize}; at > 0; at -= std::ptrdiff_t{kWordSize}) {
      if (unit_at<Word>(text.data() + at) != unit_at<Word>(prefix.data() + at)) return false;
    }
    return true;
  }

  [[gnu::always_inline]] const Row* find_in(std::size_t group, Word head, Cursor text) const {
    for (std::size_t i = starts_[group]; i < starts_[group + 1]; ++i) {
      if ((head & heads_[i].used) != heads_[i].text) continue;
      if (rows_[i].prefix.size() <= kWordSize || has_rest_of(rows_[i].prefix, text)) return &rows_[i];
    }
    return nullptr;
  }

  std::array<Row, Size> rows_;
  std::array<FirstWord, Size> heads_{};
  std::array<std::uint16_t, kShortRows + 2> starts_{};
};

}  // namespace gctail::legacy
