// The metronome policy stops the application hundreds of times a second and logs only a summary of these quanta, the
// heartbeat. When it falls behind or is asked to, it finishes the cycle in one stop: a synchronous collection.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/events.h"
#include "parsers/format_parser.h"

namespace gctail::openj9 {

class Metronome {
 public:
  // The most pauses that one heartbeat gives: twice what fits the default second at 0.5 ms. The rest count as lost.
  static constexpr std::int64_t kMaxQuanta = 4096;

  struct Summary {
    Optional<Nanos> min;
    Optional<Nanos> mean;
    Optional<Nanos> max;
  };

  // Emits the longest quantum, the shortest, and equal ones that make up the count and the sum.
  Outcome read_quanta(Optional<std::int64_t> count, const Summary& times, const Stamp& at, EventSink& sink);
  // One safepoint stands for all quanta of the heartbeat.
  Outcome read_access(const Summary& waits, const Stamp& at, EventSink& sink);
  void note_free(Optional<Bytes> least, Optional<Bytes> most);
  // The log states free memory only. The heap is always at its maximum, which the header gives.
  void end_cycle(Optional<Bytes> heap_size, const Stamp& at, EventSink& sink);

  void begin_synchronous(Optional<Nanos> duration);
  void explain_synchronous(std::string_view reason, Optional<Nanos> reach);
  void note_synchronous_free(Optional<Bytes> before, Optional<Bytes> after);
  // Does nothing unless one has begun.
  void end_synchronous(Optional<Bytes> heap_size, const Stamp& at, EventSink& sink);

  template <class Archive>
  void fields(Archive& archive) {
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
