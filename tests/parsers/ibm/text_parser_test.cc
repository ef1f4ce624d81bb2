#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(IbmText, Sovereign) {
  expect_cases({
      {R"(<AF: Allocation Failure. need 96 bytes, 700 ms since last AF>
          <GC: Sun Mar  1 10:15:02 2026
          <GC: unloaded and freed 2 classes>
          <GC(6): freed 1073741824 bytes in 88 ms, 25% free (2147483648/8589934592)>
          <GC(6): mark: 71 ms, sweep: 17 ms, compact: 0 ms>
          <GC(6): refs: soft 1 (age >= 32), weak 6, final 30, phantom 2>
          <AF: completed in 93 ms>)",
       R"(memory scope=whole heap_before=7168M heap_after=6144M heap_committed=8192M
sub_phase phase=mark duration=0.071
sub_phase phase=sweep duration=0.017
references type=soft cleared=1
references type=weak cleared=6
references type=final cleared=30
references type=phantom cleared=2
pause kind=full cause=allocation_failure duration=0.093 gc_id=6 time=2026-03-01T10:15:02.000)"},
      {R"(<GC(6): freed 1024 bytes, 50% free (2048/4096), in 40 ms>
          <GC(7): freed 1024 bytes, 50% free (2048/4096), in 50 ms>)",
       "pause kind=full cause=system_gc duration=0.04\npause duration=0.05"},
      // Killed within a block
      {R"(<AF[4]: Allocation Failure. need 4112 bytes, 10 ms since last AF>
          <GC(6): GC cycle started Sun Mar  1 10:15:02 2026
          <GC(1): GC cycle started Sun Mar  1 10:20:00 2026
          <GC(1): freed 1024 bytes, 50% free (2048/4096), in 40 ms>)",
       "jvm_start\npause cause=system_gc time=2026-03-01T10:20:00.000"},
      // Joined within a block
      {"<GC(6): freed 1024 bytes, 50% free (2048/4096), in 40 ms>\n<CON[2]: completed in 44 ms>",
       "pause kind=cycle type=concurrent_end duration=0.044"},
      {R"(<AF[4]: Allocation Failure. need 4112 bytes, 10 ms since last AF>
          <GC(6): freed 1024 bytes, 25% free (1024/4096), in 40 ms>
          <GC(7): freed 1024 bytes, 50% free (2048/4096), in 50 ms>
          <AF[4]: insufficient heap space to satisfy allocation request>
          <AF[4]: completed in 95 ms>)",
       "failure type=out_of_memory\npause duration=0.095 heap_before=4K heap_after=2K"},
  });
}

TEST(IbmText, AnOpenBlockIsAPauseInProgress) {
  Reading reading("<AF[4]: Allocation Failure. need 4112 bytes, 10 ms since last AF>");
  EXPECT_TRUE(reading.in_pause());
  EXPECT_FALSE(reading.feed("<AF[4]: completed in 95 ms>").in_pause());
}

TEST(IbmText, AnI5osCollectionIsConcurrentUnlessTheHeapIsFull) {
  expect_events(
      "GC 8: starting collection, threshold allocation reached.\n"
      "GC 8: current heap(KB) 5242880; current threshold(KB) 65536.\n"
      "GC 9: starting collection, maximum allocation reached.\n"
      "GC 8: collect (milliseconds) 740.\n"
      "GC 8: current cycle allocation(KB) 10240; previous cycle allocation(KB) 65536.\n"
      "GC 8: total weak references 12; cleared weak references 3.\n"
      "GC 9: collect (milliseconds) 5200.\n",
      R"(concurrent_phase cause=allocation_threshold duration=0.74 adds_to_total=true
memory heap_committed=5120M allocated=64M
references type=weak count=12 cleared=3
pause kind=full cause=allocation_failure duration=5.2
no jvm_start)");
}

}  // namespace
}  // namespace gctail::test
