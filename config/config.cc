#include "config/config.h"

namespace gctail::config {

// From ZGC's pauses of microseconds to a Full GC of a large heap, with G1's goal of 200 ms as a bound.
std::vector<Duration> default_buckets() {
  using namespace std::chrono_literals;
  return {10us, 50us, 100us, 500us, 1ms, 5ms, 10ms, 25ms, 50ms, 100ms, 200ms, 500ms, 1s, 2s, 5s, 10s, 30s, 60s};
}

}  // namespace gctail::config
