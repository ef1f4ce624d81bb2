#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(Pauses, EachType) {
  expect_cases({
      {"GC(1) Pause Young (Allocation Failure) 30M->12M(64M) 4.211ms",
       "pause kind=young !type cause=allocation_failure gc_id=1 duration=0.004211 heap_before=30M heap_after=12M "
       "heap_committed=64M\nmemory scope=young heap_before=30M heap_after=12M"},
      {"GC(1) Pause Full (System.gc()) 8192M->5120M(16384M) 9000,5ms",
       "pause kind=full cause=system_gc duration=9.0005\nmemory scope=whole heap_after=5120M"},
      {"GC(1) Pause Initial Mark 9M->9M(64M) 0.2ms", "pause kind=cycle type=initial_mark !cause\nno memory"},
      {"GC(1) Pause Remark 9M->8M(64M) 0.3ms", "pause kind=cycle type=remark\nmemory scope=reading heap_after=8M"},
      {"GC(1) Pause Cleanup 9M->9M(64M) 0.1ms", "pause kind=cycle type=cleanup duration=0.0001"},
      {"GC(1) Pause Young (G1 Evacuation Pause) 9M->2M(64M) 1ms", "pause kind=young cause=g1_evacuation_pause"},
      {"GC(1) Pause Initial Mark (Metadata GC Threshold) 9M->2M(64M) 1ms",
       "pause kind=young type=initial_mark cause=metadata_gc_threshold"},
      {"GC(1) Pause Mixed (G1 Evacuation Pause) 9M->2M(64M) 1ms", "pause kind=mixed\nmemory scope=partial"},
      {"GC(1) Pause Young (Normal) (GCLocker Initiated GC) 9M->2M(64M) 1ms", "pause kind=young type=normal"},
      {"GC(1) Pause Young (Concurrent Start) (System.gc()) 9M->2M(64M) 1ms",
       "pause kind=young type=concurrent_start cause=system_gc"},
      {"GC(1) Pause Young (Prepare Mixed) (G1 Evacuation Pause) 9M->2M(64M) 1ms",
       "pause kind=young type=prepare_mixed"},
      {"GC(1) Pause Young (Mixed) (G1 Evacuation Pause) 9M->2M(64M) 1ms", "pause kind=mixed type=mixed"},
  });
}

TEST(Pauses, CountWhateverANewJdkAdds) {
  expect_cases({
      {"GC(1) Pause Young (Normal) (Novel) 9M->2M(64M) 1ms", "pause cause=other duration=0.001"},
      {"GC(1) Pause Young (Novel) (G1 Evacuation Pause) (Newer) 9M->2M(64M) 1ms", "pause cause=g1_evacuation_pause"},
      {"GC(1) Pause Full (Novel (nested) cause) more words 9M->2M(64M) 1ms", "pause kind=full heap_after=2M"},
      {"GC(1) Pause Full (Novel) 9M->2M(64M) 1ms and more", "pause duration=0.001"},
  });
}

TEST(Pauses, AFullCollectionInAYoungOneIsOneFullPause) {
  expect_events(R"(
GC(8) Pause Young (Allocation Failure)
Promotion failed
GC(9) Pause Full (Allocation Failure)
GC(9) Pause Full (Allocation Failure) 60M->21M(61M) 8.000ms
GC(8) DefNew: 19000K->0K(19648K)
GC(8) Tenured: 41000K->22000K(43712K)
GC(8) Pause Young (Allocation Failure) 58M->21M(61M) 11.000ms
GC(8) User=0.02s Sys=0.01s Real=0.01s)",
                R"(
failure type=promotion
pause kind=full failure=promotion gc_id=8 duration=0.011 heap_before=58M
memory scope=whole young_before=19000K old_after=22000K
cpu user=0.02 sys=0.01 real=0.01)");
}

constexpr std::string_view kInnerFull = "GC(9) Pause Full (Allocation Failure) 60M->21M(61M) 8.000ms";
constexpr std::string_view kOuterYoung = "GC(8) Pause Young (Allocation Failure) 58M->21M(61M) 11.000ms";

TEST(Pauses, WithoutStartLinesTheSkippedIdShowsTheOuterPause) {
  expect_events(Reading().feed(kInnerFull).feed(kOuterYoung), "pause kind=full duration=0.011");
  expect_events(Reading().feed(kOuterYoung).feed(kInnerFull), "pause kind=young\npause kind=full");
}

TEST(Pauses, AHeldPauseIsReleasedByAFlushOrByWhatFollows) {
  expect_events(Reading().feed(kInnerFull), "no pause");
  expect_events(Reading().feed(kInnerFull).flush(), "pause kind=full");
  expect_events(Reading().feed(kInnerFull).feed("GC(9) User=0.01s Sys=0.00s Real=0.01s"), "pause kind=full\ncpu");
  expect_events(Reading().feed(kInnerFull).feed("GC(10) Pause Young (Allocation Failure)"), "pause kind=full");
  expect_events(Reading().feed(kInnerFull).feed("Using Serial"), "pause kind=full\njvm_start");
  expect_events(Reading().feed("Using Parallel").feed(kInnerFull), "pause kind=full");
}

TEST(Pauses, AFlushBetweenInnerAndOuterCountsOnePause) {
  expect_events(Reading().feed(kInnerFull).flush().feed(kOuterYoung).flush(), "pause kind=full");
  Reading announced;
  announced.feed("GC(8) Pause Young (Allocation Failure)\nGC(9) Pause Full (Allocation Failure)");
  EXPECT_TRUE(announced.feed(kInnerFull).flush().in_pause());
  expect_events(announced.feed(kOuterYoung), "pause kind=full duration=0.011");
  EXPECT_FALSE(announced.in_pause());
}

TEST(Pauses, AStartWithoutAnEndSwallowsNothing) {
  for (const std::string_view next : {
           "GC(9) Pause Young (Allocation Failure) 9M->2M(64M) 1.000ms",
           "GC(9) Pause Full (Allocation Failure)\nGC(9) Pause Full (Allocation Failure) 9M->2M(64M) 1.000ms\n"
           "GC(9) User=0.00s Sys=0.00s Real=0.00s",
           "GC(12) Pause Full (System.gc())\nGC(12) Pause Full (System.gc()) 9M->2M(64M) 1.000ms",
           "GC(12) Pause Full (System.gc()) 9M->2M(64M) 1.000ms",
       }) {
    Reading reading;
    EXPECT_TRUE(reading.feed("GC(8) Pause Young (Allocation Failure)").in_pause());
    EXPECT_FALSE(reading.feed(next).in_pause()) << next;
    expect_events(reading.flush(), "pause duration=0.001");
  }
}

TEST(Pauses, OtherLinesShowThatNoPauseIsRunning) {
  for (const std::string_view next : {
           "[2.000s] Safepoint \"Cleanup\", Time since last: 9 ns, Reaching safepoint: 1 ns, Total: 3 ns",
           "[2.000s][warning][  ]     12 messages dropped due to async logging",
           "[0.004s] Using Serial",
           "[2.000s] Heap",
       }) {
    EXPECT_FALSE(Reading().feed("[1.000s] GC(8) Pause Remark").feed(next).in_pause()) << next;
  }
  EXPECT_TRUE(Reading().feed("GC(8) Pause Remark").cross(Seam::rotation).in_pause());
  EXPECT_FALSE(Reading().feed("GC(8) Pause Remark").cross(Seam::gap).in_pause());
}

TEST(Spaces, EachFormOfEachCollector) {
  const std::string end = "\nGC(0) Pause Young (Allocation Failure) 30M->12M(64M) 1ms";
  expect_cases({
      {"GC(0) PSYoungGen: 8000K->832K(14000K)\nGC(0) PSOldGen: 100K->900K(44000K)" + end,
       "memory young_before=8000K young_after=832K young_committed=14000K old_before=100K old_after=900K"},
      {"GC(0) PSYoungGen: 8000K(9000K)->832K(14000K) Eden: 7100K(7100K)->0K(7200K) From: 900K(990K)->832K(999K)\n"
       "GC(0) ParOldGen: 100K(200K)->900K(44000K)" +
           end,
       "memory young_committed=14000K eden_before=7100K eden_after=0 eden_committed=7200K survivor_after=832K "
       "old_committed=44000K"},
      {"GC(0) Metaspace: 900K->910K(1056768K)" + end, "memory metaspace_after=910K !metaspace_committed"},
      {"GC(0) Metaspace: 900K(960K)->910K(990K) NonClass: 800K(830K)->805K(850K) Class: 100K(130K)->105K(140K)" + end,
       "memory metaspace_before=900K metaspace_committed=990K class_space_after=105K class_space_committed=140K"},
      {"[1.000s] Heap: 65536K reserved, 32768K (50.00%) committed, 3000K (4.58%) used",
       "jvm_info\njvm_info collector=epsilon\njvm_info heap_max=64M\nmemory heap_after=3000K heap_committed=32M"},
  });
}

TEST(Failures, WhereTheLogSaysSo) {
  expect_cases({
      {"GC(4) Promotion failed\nGC(4) Promotion failed", "failure type=promotion"},
      {"GC(4) Promotion failed, size 2016, has plab? yes", "no failure"},
      {"GC(4) GC is exceeding overhead limit of 98%", "failure type=overhead_limit"},
      {"[1.000s] Metaspace (data) allocation failed for size 40", "failure type=out_of_memory"},
      {"Entering safepoint region: ReportJavaOutOfMemory", "failure type=out_of_memory"},
  });
}

}  // namespace
}  // namespace gctail::test
