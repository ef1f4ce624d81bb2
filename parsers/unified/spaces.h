// Reads the sizes of the heap's parts and of metaspace. Each has a line of its own before the line that ends the pause.
//
//   GC(3) DefNew: 17472K->2176K(19648K)
//   GC(3) PSYoungGen: 8000K(14336K)->832K(14336K) Eden: 7168K(7168K)->0K(7168K) From: 832K(7168K)->832K(7168K)
//   GC(3) Metaspace: 3482K(4864K)->3482K(4864K) NonClass: 3182K(4352K)->3182K(4352K) Class: 299K(512K)->299K(512K)
#pragma once

#include <cstdint>
#include <optional>

#include "model/events.h"
#include "parsers/repeat.h"
#include "parsers/unified/rules.h"

namespace gctail::unified {

// Gathers the Memory event of one collection.
struct Spaces {
  struct Metaspace {
    Usage whole;
    Usage classes;
  };

  Optional<std::int64_t> owner;
  bool count_regions = false;  // G1's areas are still counts of regions, not bytes.
  Memory memory;
  Repeat<Metaspace, 128> last_metaspace;  // Metaspace changes only as classes are loaded.

  bool belong_to(std::int64_t gc_id) const { return owner == gc_id; }
  Memory& of(std::int64_t gc_id) {
    if (!belong_to(gc_id)) {
      owner = gc_id;
      count_regions = false;
      memory.clear();
    }
    return memory;
  }
  void release() { owner.reset(); }

  void fields(auto& archive) {
    archive("owner", owner);
    archive("count_regions", count_regions);
    archive("memory", memory);
  }
};

// Turns G1's counts of regions into sizes. They are dropped if the size of a region is not known.
void regions_to_bytes(UnifiedRun& run, Memory& memory, EventSink& sink);

Outcome read_generation(UnifiedRun& run, UnifiedLine& line, Collector collector, Area area);

// Reads the line of a generation that only this collector has.
template <Collector Owner, Area Part>
Outcome generation(UnifiedRun& run, UnifiedLine& line) {
  return read_generation(run, line, Owner, Part);
}

}  // namespace gctail::unified
