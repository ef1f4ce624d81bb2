// The G1 collector. Its pauses are in pauses.cc, and their phases in sub_phases.cc.
//
//   GC(4) Eden regions: 13->0(16)
//   GC(4) To-space exhausted
//   GC(5) Concurrent Mark Cycle 26.134ms
//
// Without a full collection, the live set shows only when a marking cycle's garbage has been collected: after the last
// of its mixed collections, or, where it needs none, after the next young one. At the cleanup itself eden is in use.
#pragma once

#include <optional>

#include "model/events.h"

namespace gctail::unified {

struct G1 {
  Optional<Bytes> region_size;
  bool marked = false;  // a cycle has ended, and its live set is still to come
  bool knows_live = false;
  Optional<Bytes> after_young;
  Optional<Bytes> after_mixed;  // while mixed collections follow each other

  // Turns region counts into bytes, and adds the live set when it is known.
  void complete(const Pause& pause, Memory& memory, bool count_regions, EventSink& sink);

  template <class Archive>
  void fields(Archive& archive) {
    archive("region_size", region_size);
    archive("marked", marked);
    archive("knows_live", knows_live);
    archive("after_young", after_young);
    archive("after_mixed", after_mixed);
  }
};

}  // namespace gctail::unified
