#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(Safepoints, EachForm) {
  const std::string head = R"(Safepoint "G1CollectFull", Time since last: 900 ns, Reaching safepoint: 200000 ns, )";
  const std::string event = "safepoint operation=g1_collect_full gc=true duration=0.005 reach=0.0002";
  expect_cases({
      {head + "At safepoint: 4800000 ns, Total: 5000000 ns", event},
      {head + "Cleanup: 100 ns, At safepoint: 4799900 ns, Total: 5000000 ns", event},
      {head + "At safepoint: 4799000 ns, Leaving safepoint: 1000 ns, Total: 5000000 ns, Threads: 1 runnable, 9 total",
       event},
      {"Entering safepoint region: G1CollectFull\nLeaving safepoint region\n"
       "Total time for which application threads were stopped: 0,0050000 seconds, Stopping threads took: 0,0002000 "
       "seconds",
       event},
      {"[1.000s] Application time: 0.2500000 seconds", "application_time duration=0.25"},
  });
}

TEST(Safepoints, AnUnknownOperationIsForGcIfAPauseLayInIt) {
  const auto safepoint = [](const std::string& name) { return "\nSafepoint \"" + name + "\", Total: 5000000 ns"; };
  const std::string pause = "GC(0) Pause Full (Heap Dump Initiated GC) 9M->2M(64M) 1ms";
  expect_cases({
      {pause + safepoint("Novel") + safepoint("Novel"), "safepoint operation=other gc=true\nsafepoint gc=false"},
      {pause + safepoint("HeapDumper"), "safepoint operation=heap_dumper gc=false"},
  });
}

TEST(Safepoints, EnteringOneForGcIsAPauseInProgress) {
  EXPECT_FALSE(Reading("Entering safepoint region: RevokeBias").in_pause());
  Reading reading("Entering safepoint region: GenCollectForAllocation");
  EXPECT_TRUE(reading.in_pause());
  EXPECT_FALSE(reading.feed("Total time for which application threads were stopped: 0.0050000 seconds").in_pause());
}

}  // namespace
}  // namespace gctail::test
