// Reference processing, which each collector and nearly each JDK words in its own way. See the rules.
#pragma once

#include <cstdint>
#include <optional>

#include "base/optional.h"
#include "model/vocabulary.h"

namespace gctail::unified {

// JDK 11 to 17 spread one type over three lines: "SoftReference:", "Discovered: 12", "Cleared: 4".
struct ReferenceList {
  std::optional<ReferenceType> type;
  Optional<std::int64_t> discovered;

  template <class Archive>
  void fields(Archive& archive) {
    archive("type", type);
    archive("discovered", discovered);
  }
};

}  // namespace gctail::unified
