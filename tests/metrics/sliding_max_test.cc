#include "metrics/sliding_max.h"

#include <gtest/gtest.h>

namespace gctail {
namespace {

TEST(SlidingMax, FallsToTheNextLargestAsTimePasses) {
  SlidingMax window;
  window.add(1, 50);
  window.add(2, 10);
  window.add(3, 30);
  EXPECT_EQ(window.since(0), 50);
  EXPECT_EQ(window.since(0), 50) << "reading resets nothing";
  EXPECT_EQ(window.since(2), 30);
  EXPECT_EQ(window.since(4), 0);
}

TEST(SlidingMax, OverflowNeverUnderstates) {
  SlidingMax window;
  for (Nanos time = 0; time < 1000; ++time) window.add(time, 1000 - time);
  for (Nanos time = 0; time < 1000; ++time) {
    EXPECT_GE(window.since(time), 1000 - time);
    EXPECT_LE(window.since(time), 1000 - time + 100);
  }
}

}  // namespace
}  // namespace gctail
