#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(Run, TheBannerGivesOneStartAndThenItsFacts) {
  expect_cases({
      {"Heap region size: 4M\nMinimum heap 8388608  Initial heap 67108864  Maximum heap 8589934592\nUsing G1",
       "jvm_start\njvm_info format=unified\njvm_info region_size=4M\njvm_info heap_max=8192M heap_initial=64M\n"
       "jvm_info collector=g1"},
      {"CardTable entry size: 512\nUsing Parallel\nVersion: 21.0.4+7-LTS (release)\nCPUs: 16 total, 4 available\n"
       "Heap Initial Capacity: 1G\nHeap Max Capacity: 6G",
       "jvm_start\njvm_info\njvm_info collector=parallel\njvm_info version=21.0.4+7-LTS\njvm_info cpus=4\n"
       "jvm_info heap_initial=1024M\njvm_info heap_max=6144M"},
      {"Initializing The Z Garbage Collector\nVersion: 17\"<b> (release)\nMax Capacity: 512M\nUsing The Z Garbage "
       "Collector",
       "jvm_start\njvm_info\njvm_info collector=zgc\njvm_info version=17\njvm_info heap_max=512M"},
      {"[0.004s] Regions: 2048 x 2048K\n[0.004s] Initialize Shenandoah heap: 512M initial, 256M min, 4096M max\n"
       "[0.005s] Using Shenandoah",
       "jvm_start\njvm_info\njvm_info region_size=2M\njvm_info heap_max=4096M heap_initial=512M\n"
       "jvm_info collector=shenandoah"},
      {"Using Epsilon\nHeap", "jvm_info\njvm_info collector=epsilon\njvm_exit"},
  });
}

std::string young_pause(const std::string& prefix, int id) {
  return prefix + "GC(" + std::to_string(id) + ") Pause Young (Allocation Failure) 9M->2M(64M) 1ms\n";
}

TEST(Run, RestartsAreSeenOnce) {
  const std::string restart = "pause\njvm_start\npause";
  expect_cases({
      {"Using G1\nUsing G1\nHeap region size: 1M\nUsing G1", "jvm_start\njvm_start\njvm_start"},
      {young_pause("[90.000s][7][9] ", 40) + "[0.002s][8][8] CardTable entry size: 512\n[0.004s][8][8] Using Serial\n" +
           young_pause("[0.300s][8][9] ", 0),
       restart},
      {young_pause("[90.000s] ", 40) + young_pause("[3.000s] ", 41), restart},
      {young_pause("[7][9] ", 40) + young_pause("[8][9] ", 41), restart},
      {young_pause("[7] ", 40) + young_pause("[8] ", 41), restart},
      {young_pause("", 40) + young_pause("", 0), restart},
  });
}

TEST(Run, TheseAreNoRestarts) {
  expect_cases({
      {young_pause("[90.000s] ", 40) + young_pause("[88.000s] ", 41), "no jvm_start"},
      {young_pause("[2026-03-01T10:15:00.000+0000] ", 40) + young_pause("[2026-03-01T08:00:00.000+0000] ", 41),
       "no jvm_start"},
      {young_pause("[7] ", 40) + "[8] GC(38) Concurrent Cycle 9ms\n" + young_pause("[7] ", 41), "no jvm_start"},
      {young_pause("", 40) + "GC(0) Pause Remark 9M->9M(64M) 1ms", "no jvm_start"},
      {"GC(40) Minor Collection (Timer)\nGC(0) Major Collection (Warmup) 9M(9%)->9M(9%) 9.000s", "no jvm_start"},
      {young_pause("[90.000s] ", 40) + "[0.100s] Using 4 threads", "no jvm_start"},
  });
}

TEST(Run, TheCollectorShowsInItsEvents) {
  const std::pair<std::string, std::string> rows[] = {
      {"GC(9) DefNew: 900K->100K(2000K)", "serial"},
      {"GC(9) Pause Full (Ergonomics) 9M->2M(64M) 1ms", "parallel"},
      {"GC(9) Marking Phase 1ms", "parallel"},
      {"GC(9) ParNew: 900K->100K(2000K)", "cms"},
      {"[gc] GC(9) Concurrent Mark", "cms"},
      {"[gc,marking] GC(9) Concurrent Mark", "g1"},
      {"GC(9) Pause Young (Normal) (GCLocker Initiated GC) 9M->2M(64M) 1ms", "g1"},
      {"GC(9) y: Concurrent Mark 1ms", "zgc"},
      {"GC(9) Concurrent marking 1ms", "shenandoah"},
      {"Entering safepoint region: ParallelGCSystemGC", "parallel"},
  };
  for (const auto& [line, collector] : rows) {
    expect_events(line, "jvm_info format=unified\njvm_info collector=" + collector);
  }
  expect_events(young_pause("", 8) +
                    "GC(7) Concurrent Mark 1ms\nGC(7) Pause Remark 9M->9M(64M) 1ms\n"
                    "GC(9) Pause Full (System.gc()) 9M->2M(64M) 1ms\nEntering safepoint region: GenCollectFull",
                "jvm_info !collector");
}

}  // namespace
}  // namespace gctail::test
