// Totals by key, for keys from the closed tables. One JVM uses few of them, so a list beats a map.
#pragma once

#include <cstdint>
#include <vector>

#include "base/units.h"

namespace gctail {

template <class Key>
class Tally {
 public:
  struct Entry {
    Key key{};
    std::int64_t total = 0;

    template <class Archive>
    void fields(Archive& archive) {
      archive("key", key);
      archive("total", total);
    }
  };

  void add(Key key, std::int64_t amount) {
    for (Entry& entry : entries_) {
      if (entry.key != key) continue;
      entry.total = saturating_add(entry.total, amount);
      return;
    }
    append(key, amount);
  }

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

  template <class Archive>
  void fields(Archive& archive) {
    archive("entries", entries_);
    if constexpr (Archive::kLoads) {
      // Names that this release does not know all load as `other`, and a series must not appear twice.
      Tally merged;
      for (const Entry& entry : entries_) merged.add(entry.key, entry.total);
      *this = std::move(merged);
    }
  }

 private:
  // Out of line, so that add() saves no registers.
  [[gnu::noinline]] void append(Key key, std::int64_t amount) { entries_.push_back({key, amount}); }

  std::vector<Entry> entries_;
};

}  // namespace gctail
