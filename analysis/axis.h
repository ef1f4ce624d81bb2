// Puts a log's events on one line of time, whichever stamps they carry and however often the JVM restarts.
#pragma once

#include <cstdint>
#include <optional>

#include "model/events.h"

namespace gctail {

using Position = Nanos;

// What a position means to a reader.
enum class TimeBasis : std::uint8_t {
  none,     // the log has no stamps, and each pause is one step
  uptime,   // of the only run
  elapsed,  // runs laid end to end
  wall,
};
constexpr auto names_of(TimeBasis /*tag*/) { return names("none", "uptime", "elapsed", "wall"); }

class Axis {
 public:
  static constexpr Position kStep = kSecond;

  void start_run(const Stamp& start);
  // An event with no stamp lies where the last one did.
  Position place(const Stamp& at) {
    // Uptime goes first, because it never steps.
    if (at.uptime && uptime_base_ && (!at.time || time_base_)) return reach(*at.uptime + *uptime_base_);
    return place_slowly(at);
  }
  // Gives a pause of a log without stamps a place of its own.
  Position step() { return reach(last_ + (clock_ == TimeBasis::none ? kStep : 0)); }
  // Moves the end out to `position`, and returns it.
  Position reach(Position position);

  TimeBasis clock() const { return clock_; }
  Position last() const { return last_; }
  // Where the present run's first stamp lies; or its start, if the log shows that.
  Position run_begin() const { return run_begin_; }
  bool saw_run_start() const { return start_.has_value(); }
  // For TimeBasis::wall.
  Nanos time_at(Position position) const { return saturating_add(position, wall_offset_); }
  bool zone_unknown() const { return zone_unknown_; }

 private:
  Position place_slowly(const Stamp& at);
  Position anchor_run(const Stamp& at);

  TimeBasis clock_ = TimeBasis::none;
  Position last_ = 0;
  Position run_begin_ = 0;
  Nanos wall_offset_ = 0;
  bool zone_unknown_ = false;
  std::optional<Stamp> start_;
  Optional<Nanos> uptime_base_;
  Optional<Nanos> time_base_;
};

}  // namespace gctail
