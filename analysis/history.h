// Reads the signs of trouble off events, and writes them into a timeline. Whatever needs the exact times of single
// events is decided here, since the timeline forgets them; exporters/report/findings.cc decides the rest.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "analysis/timeline.h"
#include "metrics/heap_flow.h"
#include "metrics/totals.h"

namespace gctail {

inline constexpr Nanos kSlowReach = 500 * kMillisecond;
inline constexpr Nanos kLongOtherSafepoint = kSecond;

constexpr bool is_concurrent(Collector collector) {
  return collector == Collector::zgc || collector == Collector::shenandoah;
}
// Its old generation, typically two thirds of the heap, fills before the heap does.
constexpr bool has_split_heap(Collector collector) {
  return collector == Collector::serial || collector == Collector::parallel || collector == Collector::cms;
}
constexpr Nanos long_pause_limit(Collector collector) { return is_concurrent(collector) ? 50 * kMillisecond : kSecond; }

class History {
 public:
  explicit History(Timeline::Extent extent) : timeline_(extent) {}

  // For a log that states none.
  void assume_heap_max(Optional<Bytes> heap_max) { assumed_heap_max_ = heap_max; }
  // For a recent history, where what follows does not continue it.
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
  // The positions of the last few events of one kind, newest first.
  class Latest {
   public:
    void add(Position position);
    // Whether the last `count` lie within `period`.
    bool within(std::size_t count, Nanos period) const;

   private:
    std::array<Position, 4> positions_{};
    std::size_t size_ = 0;
  };

  struct RunState {
    Latest pressure_full_gcs;
    Latest explicit_full_gcs;
    Latest metaspace_gcs;
    std::int64_t start_up_metaspace_gcs = 0;
    std::int64_t busy_full_gcs = 0;  // in a row, each longer than the application ran before it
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
