#include "base/clock.h"

#include <chrono>

namespace gctail {
namespace {

template <class StandardClock>
Nanos reading_of() {
  return std::chrono::nanoseconds(StandardClock::now().time_since_epoch()).count();
}

class SystemClock final : public Clock {
 public:
  WallTime wall() const override { return reading_of<std::chrono::system_clock>(); }
  Nanos steady() const override { return boot_time_ + reading_of<std::chrono::steady_clock>(); }

 private:
  WallTime boot_time_ = reading_of<std::chrono::system_clock>() - reading_of<std::chrono::steady_clock>();
};

}  // namespace

const Clock& system_clock() {
  static const SystemClock clock;
  return clock;
}

}  // namespace gctail
