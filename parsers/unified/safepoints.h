// Every stop of all threads, for GC or not. Up to JDK 12:
//
//   Entering safepoint region: G1CollectForAllocation
//   Total time for which application threads were stopped: 0.0043200 seconds, Stopping threads took: 0.0000187 seconds
//
// Later, with more fields in each release:
//
//   Safepoint "G1CollectFull", Time since last: 669043 ns, Reaching safepoint: 31849 ns, At safepoint: ..., Total: ...
#pragma once

#include <optional>

#include "model/term.h"

namespace gctail::unified {

struct Safepoints {
  std::optional<Operation> entered;
  bool saw_pause = false;  // since the last safepoint ended; it tells what an unknown operation was for

  template <class Archive>
  void fields(Archive& archive) {
    archive("entered", entered);
    archive("saw_pause", saw_pause);
  }
};

}  // namespace gctail::unified
