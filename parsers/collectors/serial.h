// Promotion in a pause that collects the young generation and then the old one, as Serial does, and CMS if it must.
//
// Only JDK 8 and older state each generation's sizes from around its own collection, which shows what was promoted in
// between. In the example, 80K of the heap were old at first, so the young collection promoted 15K:
//
//   young 20K->2K, then old 95K->40K, heap 100K->40K
#pragma once

#include "model/events.h"

namespace gctail {

// Sets the promotion, and makes both generations' sizes those of the whole pause.
inline void join_collections_in_turn(Memory& memory) {
  const Usage& heap = memory.areas[Area::heap];
  Usage& young = memory.areas[Area::young];
  Usage& old = memory.areas[Area::old];
  const Optional<Bytes> old_at_first = size_less(heap.before, young.before);
  memory.promoted = size_less(old.before, old_at_first);
  old.before = old_at_first;
  young.after = size_less(heap.after, old.after);
}

}  // namespace gctail
