// Reads the lines of G1, from its first form in JDK 6.
//
//   3.1: [GC pause (G1 Evacuation Pause) (young) (initial-mark), 0.0042 secs]
//      [Parallel Time: 3.9 ms, GC Workers: 4]
//         [Object Copy (ms): Min: 3.1, Avg: 3.2, Max: 3.4, Diff: 0.3, Sum: 12.8]
//      [Eden: 24.0M(24.0M)->0.0B(20.0M) Survivors: 0.0B->4096.0K Heap: 90.0M(256.0M)->70.5M(256.0M)]
//   3.2: [GC concurrent-mark-end, 0.0510 secs]
#pragma once

#include <cstdint>
#include <optional>

#include "model/events.h"

namespace gctail::legacy {

struct LegacyLine;

struct G1Lines {
  // Old JDKs list each worker's figure, and summarise them on the next line.
  struct WorkerList {
    Phase phase;
    bool counts_items = false;
    std::int64_t workers = 0;

    void fields(auto& archive) {
      archive("phase", phase);
      archive("counts_items", counts_items);
      archive("workers", workers);
    }
  };

  bool cycle_counted = false;
  Nanos marking_time = 0;  // This cycle has marked for so long.
  std::optional<WorkerList> list;

  void fields(auto& archive) {
    archive("cycle_counted", cycle_counted);
    archive("marking_time", marking_time);
    archive("list", list);
  }
};

void end_g1_pause(LegacyLine& line);
// Reads what follows "[GC concurrent-".
void read_g1_phase(LegacyLine& line);

// Reads a line of a pause's details after its "[". If it is no such line, this reads nothing and returns false.
bool read_g1_detail(LegacyLine& line, std::size_t indent);
// Reads a line that begins with "Min:", "Avg:" or "Sum:".
void read_g1_worker_summary(LegacyLine& line);
// Reads what follows "[Eden: ".
void read_g1_sizes(LegacyLine& line);
// Takes the heap's sizes, which end the details.
void take_g1_heap(LegacyLine& line, const Usage& heap);

}  // namespace gctail::legacy
