// The G1 collector, from its first form in JDK 6.
//
//   3.1: [GC pause (G1 Evacuation Pause) (young) (initial-mark), 0.0042 secs]
//      [Parallel Time: 3.9 ms, GC Workers: 4]
//         [Object Copy (ms): Min: 3.1, Avg: 3.2, Max: 3.4, Diff: 0.3, Sum: 12.8]
//      [Eden: 24.0M(24.0M)->0.0B(20.0M) Survivors: 0.0B->4096.0K Heap: 90.0M(256.0M)->70.5M(256.0M)]
//   3.2: [GC concurrent-mark-end, 0.0510 secs]
//
// Without a full collection, the live set shows when a cycle's garbage is gone: after the last of its mixed
// collections, or, where it needs none, after the next young one. Only the collection after that tells which it was.
#pragma once

#include <cstdint>
#include <optional>

#include "model/events.h"

namespace gctail::legacy {

struct Line;

struct G1 {
  // Old JDKs list each worker's figure, and summarise them on the next line.
  struct WorkerList {
    Phase phase;
    bool counts_items = false;
    std::int64_t workers = 0;

    template <class Archive>
    void fields(Archive& archive) {
      archive("phase", phase);
      archive("counts_items", counts_items);
      archive("workers", workers);
    }
  };

  bool cycle_counted = false;
  Nanos marking_time = 0;  // of this cycle so far
  bool marked = false;     // a cleanup has ended, and no collection since
  bool knows_live = false;
  Optional<Bytes> after_young;
  Optional<Bytes> candidate;  // the live set, unless a mixed collection follows
  std::optional<WorkerList> list;

  // Adds the live set when it is known.
  void complete(Memory& memory);

  template <class Archive>
  void fields(Archive& archive) {
    archive("cycle_counted", cycle_counted);
    archive("marking_time", marking_time);
    archive("marked", marked);
    archive("knows_live", knows_live);
    archive("after_young", after_young);
    archive("candidate", candidate);
    archive("list", list);
  }
};

void end_g1_pause(Line& line);
// After "[GC concurrent-".
void read_g1_phase(Line& line);

// After the "[" of a line of a pause's details. False, and nothing is read, where it is none.
bool read_g1_detail(Line& line, std::size_t indent);
// At "Min:", "Avg:" or "Sum:" on a line of its own.
void read_g1_worker_summary(Line& line);
// After "[Eden: ".
void read_g1_sizes(Line& line);
// The heap's sizes, which end the details.
void take_g1_heap(Line& line, const Usage& heap);

}  // namespace gctail::legacy
