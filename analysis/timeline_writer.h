// Writes a JVM's events into a timeline, and marks those that are signs of trouble. A rule that needs the exact times
// of single events, such as "several Full GCs in a few minutes", is applied here, because the timeline forgets those
// times. findings.cc decides the rest.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/timeline.h"
#include "metrics/heap_flow.h"
#include "metrics/totals.h"

namespace gctail {

constexpr bool is_concurrent(Collector collector) {
  return collector == Collector::zgc || collector == Collector::shenandoah;
}
// These collectors give the old generation a fixed part of the heap, so it fills before the heap does.
constexpr bool has_split_heap(Collector collector) {
  return collector == Collector::serial || collector == Collector::parallel || collector == Collector::cms;
}
Nanos long_pause_limit(Collector collector);

// What a diagnosis is made from: one JVM, over the period of its timeline.
struct ObservedJvm {
  const Identity& identity;
  const Totals& totals;  // They tell what the log supplies. Their counts may cover another period.
  const Timeline& timeline;
  bool has_pauses_from_safepoints = false;
  bool has_estimated_pauses = false;
};

class TimelineWriter {
 public:
  explicit TimelineWriter(Timeline::Extent extent) : timeline_(extent) {}

  // Sets the maximum heap to use if the log states none.
  void assume_heap_max(Optional<Bytes> heap_max) { assumed_heap_max_ = heap_max; }
  // Empties a recent timeline. Call it if the next event does not continue the last one.
  void forget();

  void add(const JvmStart& start);
  void add(const Pause& pause, const Identity& jvm);
  void add(const Memory& memory, const HeapFlow::Step& step, const Identity& jvm);
  void add(const Concurrent& work);
  void add(const Cpu& cpu);
  void add(const Stall& stall);
  void add(const Safepoint& safepoint);
  void add(const Failure& failure);

  const Timeline& timeline() const { return timeline_; }

 private:
  struct RunState {
    // These hold the positions of the last few collections of each kind, newest first.
    std::vector<Position> pressure_full_gcs;
    std::vector<Position> explicit_full_gcs;
    std::vector<Position> metaspace_gcs;
    std::int64_t start_up_metaspace_gcs = 0;
    std::int64_t busy_full_gcs = 0;  // Counts those in a row that each lasted longer than the application ran before.
    Position last_pause = 0;
  };

  Optional<Bytes> heap_max(const Identity& jvm) const { return jvm.heap_max ? jvm.heap_max : assumed_heap_max_; }
  void add_pressure_full_gc(const Pause& pause, Position at, const Identity& jvm);
  void add_explicit_full_gc(Position at, Nanos duration);
  void add_metaspace_gc(const Stamp& stamp, Position at, Nanos duration);

  Timeline timeline_;
  RunState run_;
  Optional<Bytes> assumed_heap_max_;
};

}  // namespace gctail
