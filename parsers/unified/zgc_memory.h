// The tables that ZGC prints after collecting a generation, and the Memory event that they give.
//
//   GC(3)                Mark Start     Mark End       Relocate Start Relocate End   High           Low
//   GC(3)      Used:     64M (100%)     64M (100%)     64M (100%)     40M (62%)      64M (100%)     38M (59%)
//   GC(3)      Live:      -             23M (37%)      23M (37%)      23M (37%)       -              -
//   GC(3) Reclaimed:      -              -              2M (3%)       35M (56%)       -              -
//
// Cycles overlap each other and the application, so allocation is not read from their starts and ends. It is the
// growth of the heap from one cycle's end to the next, plus all that was reclaimed in between.
#pragma once

#include <optional>

#include "model/events.h"

namespace gctail::unified {

struct ZgcCycleSizes {
  Usage young;
  Optional<Bytes> old_after;
  Optional<Bytes> young_live;
  Optional<Bytes> old_live;  // or that of the only generation
  bool overlapped = false;   // another cycle ended during this one

  template <class Archive>
  void fields(Archive& archive) {
    archive("young", young);
    archive("old_after", old_after);
    archive("young_live", young_live);
    archive("old_live", old_live);
    archive("overlapped", overlapped);
  }
};

struct ZgcHeap {
  Optional<Bytes> max;
  Optional<Bytes> committed;
  Usage metaspace;
  Optional<Bytes> last_after;
  // Since the last cycle's end.
  Optional<Bytes> reclaimed;
  Optional<Bytes> promoted;
  // The heap shrank by this much more than was reported: an old collection was at work, and reports at its end.
  Bytes unreported = 0;

  Memory end_cycle(const Stamp& at, const Usage& heap, const ZgcCycleSizes& sizes, bool minor);

  template <class Archive>
  void fields(Archive& archive) {
    archive("max", max);
    archive("committed", committed);
    archive("metaspace", metaspace);
    archive("last_after", last_after);
    archive("reclaimed", reclaimed);
    archive("promoted", promoted);
    archive("unreported", unreported);
  }
};

}  // namespace gctail::unified
