// Reads the metronome policy, which stops the application hundreds of times a second. Each stop is a quantum, and the
// log has only a summary of many, called a heartbeat. If the collector falls behind or is asked to, it finishes its
// cycle in one stop, called a synchronous collection.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/events.h"
#include "parsers/format_parser.h"

namespace gctail::openj9 {

class Metronome {
 public:
  // A heartbeat gives at most this many pauses, and the rest count as lost. Its default second holds 2,000 of 0.5 ms.
  static constexpr std::int64_t kMaxQuanta = 4096;

  struct MinMeanMax {
    Optional<Nanos> min;
    Optional<Nanos> mean;
    Optional<Nanos> max;
  };

  // Emits the longest quantum, the shortest, and equal ones that make up the count and the sum.
  Outcome read_quanta(Optional<std::int64_t> count, const MinMeanMax& times, const Stamp& at, EventSink& sink);
  // Emits one safepoint for all quanta of the heartbeat.
  Outcome read_access(const MinMeanMax& waits, const Stamp& at, EventSink& sink);
  void note_free(Optional<Bytes> least, Optional<Bytes> most);
  // The log states free memory only. The heap is always at its maximum, which the header gives.
  void end_cycle(Optional<Bytes> heap_size, const Stamp& at, EventSink& sink);

  void begin_synchronous(Optional<Nanos> duration) { synchronous_ = duration; }
  void explain_synchronous(std::string_view reason, Optional<Nanos> reach);
  void note_synchronous_free(Optional<Bytes> before, Optional<Bytes> after);
  // Does nothing unless a synchronous collection has begun.
  void end_synchronous(Optional<Bytes> heap_size, const Stamp& at, EventSink& sink);

  void fields(auto& archive) {
    archive("quanta", quanta_);
    archive("quanta_time", quanta_time_);
    archive("in_cycle", in_cycle_);
    archive("free_before", free_before_);
    archive("free_after", free_after_);
    archive("synchronous", synchronous_);
    archive("cause", cause_);
    archive("reach", reach_);
  }

 private:
  Usage emit_memory(Optional<Bytes> heap_size, const Stamp& at, EventSink& sink);

  std::int64_t quanta_ = 0;
  Nanos quanta_time_ = 0;
  bool in_cycle_ = false;
  Optional<Bytes> free_before_;
  Optional<Bytes> free_after_;
  Optional<Nanos> synchronous_;
  std::optional<Cause> cause_;
  Optional<Nanos> reach_;
};

}  // namespace gctail::openj9
