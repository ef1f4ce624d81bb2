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
    std::optional<Nanos> min;
    std::optional<Nanos> mean;
    std::optional<Nanos> max;
  };

  // Emits the longest quantum, the shortest, and equal ones that make up the count and the sum.
  Outcome read_quanta(std::optional<std::int64_t> count, const Summary& times, const Stamp& at, EventSink& sink);
  // One safepoint stands for all quanta of the heartbeat.
  Outcome read_access(const Summary& waits, const Stamp& at, EventSink& sink);
  void note_free(std::optional<Bytes> least, std::optional<Bytes> most);
  // The log states free memory only. The heap is always at its maximum, which the header gives.
  void end_cycle(std::optional<Bytes> heap_size, const Stamp& at, EventSink& sink);

  void begin_synchronous(std::optional<Nanos> duration);
  void explain_synchronous(std::string_view reason, std::optional<Nanos> reach);
  void note_synchronous_free(std::optional<Bytes> before, std::optional<Bytes> after);
  // Does nothing unless one has begun.
  void end_synchronous(std::optional<Bytes> heap_size, const Stamp& at, EventSink& sink);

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
  Usage emit_memory(std::optional<Bytes> heap_size, const Stamp& at, EventSink& sink);

  std::int64_t quanta_ = 0;
  Nanos quanta_time_ = 0;
  bool in_cycle_ = false;
  std::optional<Bytes> free_before_;
  std::optional<Bytes> free_after_;
  std::optional<Nanos> synchronous_;
  std::optional<Cause> cause_;
  std::optional<Nanos> reach_;
};

}  // namespace gctail::openj9
