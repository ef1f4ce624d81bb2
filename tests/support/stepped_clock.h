// A clock that stands still until a test moves it. It starts at the real time, so that real files look fresh.
#pragma once

#include "base/clock.h"

namespace gctail::test {

class SteppedClock final : public Clock {
 public:
  WallTime wall() const override { return steady_ + offset_; }
  Nanos steady() const override { return steady_; }

  void advance(Nanos time) { steady_ += time; }
  // Moves the wall time alone, as setting the system's time does.
  void jump(Nanos time) { offset_ += time; }

 private:
  Nanos steady_ = system_clock().wall();
  Nanos offset_ = 0;
};

}  // namespace gctail::test
