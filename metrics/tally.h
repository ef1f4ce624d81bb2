// Keeps a total for each key, such as the time of each phase. One JVM uses few keys, so a list is faster than a map.
#pragma once

#include <cstdint>
#include <vector>

#include "base/units.h"

namespace gctail {

template <class Key>
class Tally {
 public:
  struct KeyTotal {
    Key key{};
    std::int64_t total = 0;

    template <class Archive>
    void fields(Archive& archive) {
      archive("key", key);
      archive("total", total);
    }
  };

  void add(Key key, std::int64_t amount) {
    for (KeyTotal& entry : entries_) {
      if (entry.key != key) continue;
      entry.total = saturating_add(entry.total, amount);
      return;
    }
    entries_.push_back({key, amount});
  }

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

  template <class Archive>
  void fields(Archive& archive) {
    archive("entries", entries_);
    if constexpr (Archive::kLoads) {
      // Names that this release does not know all load as `other`, and a series must not appear twice.
      Tally merged;
      for (const KeyTotal& entry : entries_) merged.add(entry.key, entry.total);
      *this = std::move(merged);
    }
  }

 private:
  std::vector<KeyTotal> entries_;
};

}  // namespace gctail
