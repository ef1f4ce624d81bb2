// Gathers one stop of the application, with all the collections that ran in it, for both OpenJ9 and the older J9.
// Its kind is decided only at its end, because a young collection may "percolate", that is, turn into a global one.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/events.h"

namespace gctail::openj9 {

// After this warning the JVM makes an allocation fail. An earlier, similar one only announces an aggressive collection.
inline constexpr std::string_view kExcessiveGc = "excessive gc activity detected, will fail on allocate";

struct Stop {
  bool announced = false;  // Its start was seen.
  Optional<Nanos> began;   // This is a wall time.
  Optional<Nanos> reach;   // It took this long to stop all threads.
  std::optional<Cause> cause;
  bool requested = false;  // Somebody asked for it, as with System.gc().
  bool young = false;
  bool global = false;
  bool global_again = false;
  bool percolated = false;
  bool marks = false;  // It is an increment of a global mark phase.
  bool starts_cycle = false;
  bool finishes_cycle = false;
  bool finishes_scavenge = false;  // It ends a concurrent scavenge.
  bool overtakes_cycle = false;    // A concurrent mark was given up.
  bool unsatisfied = false;        // The last attempt to allocate failed.
  std::optional<FailureType> failure;
  Usage heap;
  Optional<Nanos> cpu_real;
  Nanos cpu_user = 0;
  Nanos cpu_sys = 0;

  void fail_allocation();
  void request(std::string_view reason);
  void percolate(std::string_view reason);
  void collect_globally();
  void note_heap(const Usage& usage);
  void add_cpu(Nanos user, Nanos sys, Nanos real);
  // Counts a failure, and marks the pause with the first one.
  void fail(FailureType type, const Stamp& at, EventSink& sink);

  PauseKind kind() const;
  // Emits the pause, its CPU time and its safepoint, which lasted `stopped`. `pause` has the stamp and the duration.
  void finish(Pause pause, Nanos stopped, EventSink& sink);

  void fields(auto& archive) {
    archive("announced", announced);
    archive("began", began);
    archive("reach", reach);
    archive("cause", cause);
    archive("requested", requested);
    archive("young", young);
    archive("global", global);
    archive("global_again", global_again);
    archive("percolated", percolated);
    archive("marks", marks);
    archive("starts_cycle", starts_cycle);
    archive("finishes_cycle", finishes_cycle);
    archive("finishes_scavenge", finishes_scavenge);
    archive("overtakes_cycle", overtakes_cycle);
    archive("unsatisfied", unsatisfied);
    archive("failure", failure);
    archive("heap", heap);
    archive("cpu_real", cpu_real);
    archive("cpu_user", cpu_user);
    archive("cpu_sys", cpu_sys);
  }

 private:
  std::optional<PauseType> type(PauseKind of_kind) const;
};

}  // namespace gctail::openj9
