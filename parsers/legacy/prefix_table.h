// Finds the row whose `prefix` is the longest that a text begins with. Built at compile time.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gctail::legacy {

template <class Row, std::size_t Size>
class PrefixTable {
 public:
  consteval explicit PrefixTable(const Row (&rows)[Size]) : rows_(std::to_array(rows)) {
    std::sort(rows_.begin(), rows_.end(), [](const Row& a, const Row& b) {
      return first_byte(a.prefix) != first_byte(b.prefix) ? first_byte(a.prefix) < first_byte(b.prefix)
                                                          : a.prefix.size() > b.prefix.size();
    });
    for (const Row& row : rows_) {
      for (std::size_t byte = first_byte(row.prefix) + 1; byte < starts_.size(); ++byte) ++starts_[byte];
    }
  }

  const Row* find(std::string_view text) const {
    if (text.empty()) return nullptr;
    const std::size_t byte = first_byte(text);
    for (std::size_t i = starts_[byte]; i < starts_[byte + 1]; ++i) {
      const std::string_view prefix = rows_[i].prefix;
      // The last byte rules out most rows without a call.
      if (prefix.size() <= text.size() && text[prefix.size() - 1] == prefix.back() && text.starts_with(prefix)) {
        return &rows_[i];
      }
    }
    return nullptr;
  }

 private:
  static constexpr std::size_t first_byte(std::string_view text) { return static_cast<unsigned char>(text[0]); }

  std::array<Row, Size> rows_;
  std::array<std::uint16_t, 257> starts_{};
};

}  // namespace gctail::legacy
