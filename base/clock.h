// The time of day, behind an interface so that tests can step it.
#pragma once

#include "base/units.h"

namespace gctail {

class Clock {
 public:
  virtual ~Clock() = default;

  // Use this to compare with the times of files and of log lines. It jumps when the system's time is set.
  virtual WallTime wall() const = 0;
  // Use this for timeouts and durations. It starts at the wall time and never jumps, so its readings can still be
  // compared with those that an earlier run left in a checkpoint.
  virtual Nanos steady() const = 0;
};

const Clock& system_clock();

}  // namespace gctail
