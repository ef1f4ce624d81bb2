#include "support/expect.h"

namespace gctail::test {
namespace {

constexpr std::string_view kRegionLines = R"(
GC(4) Eden regions: 12->0(16)
GC(4) Survivor regions: 2->1(3)
GC(4) Old regions: 20->22
GC(4) Archive regions: 2->2
GC(4) Humongous regions: 4->3
)";

TEST(G1, RegionsBecomeSizes) {
  Reading reading("Heap region size: 2M");
  reading.feed(kRegionLines).feed("GC(4) Pause Young (Normal) (G1 Evacuation Pause) 76M->52M(128M) 4.000ms");
  expect_events(reading, R"(
regions area=eden before=12 after=0 target=16
regions area=survivor before=2 after=1 target=3
regions area=old before=20 after=22 !target
regions area=archive before=2 after=2
regions area=humongous before=4 after=3
memory young_before=28M young_after=2M young_committed=34M eden_before=24M old_after=44M archive_after=4M humongous_after=6M)");
}

TEST(G1, TheRegionSizeIsInferredOnlyWhereOneSizeFits) {
  const std::string pause = std::string(kRegionLines) + "GC(4) Pause Young (Normal) (G1 Evacuation Pause) ";
  expect_cases({
      {pause + "630M->420M(1024M) 4ms", "memory old_after=352M"},
      {pause + "330M->220M(1024M) 4ms", "memory heap_after=220M !old_after !eden_before"},
      {"GC(4) Humongous regions: 10->3\nGC(4) Pause Young (Normal) (G1 Evacuation Pause) 630M->420M(1024M) 4ms",
       "memory !humongous_after"},
      {"GC(4)   region size 8192K, 2 young (16384K), 0 survivors (0K)" + pause + "200M->100M(1024M) 4ms",
       "memory old_after=176M"},
  });
}

TEST(G1, EvacuationFailures) {
  const auto pause = [](const std::string& suffix) {
    return "GC(4) Pause Young (Normal) (G1 Evacuation Pause) " + suffix + "60M->60M(64M) 4ms";
  };
  expect_cases({
      {"GC(4) To-space exhausted\n" + pause(""), "failure type=evacuation\npause failure=evacuation"},
      {"GC(4) To-space exhausted\n" + pause("(Evacuation Failure) "), "failure type=evacuation"},
      {pause("(Evacuation Failure: Allocation) "), "failure type=evacuation\npause cause=g1_evacuation_pause"},
      {pause("(Evacuation Failure: Pinned) "), "failure type=evacuation_pinned"},
      {pause("(Evacuation Failure: Allocation / Pinned) "),
       "failure type=evacuation_pinned\nfailure type=evacuation\npause failure=evacuation"},
  });
}

TEST(G1, ConcurrentTimeIsCountedOnTheCycle) {
  const std::pair<std::string, std::string> rows[] = {
      {"Cycle 40ms", "cycle duration=0.04 ends_cycle=true adds_to_total=true"},
      {"Mark Cycle 40ms", "cycle ends_cycle=true adds_to_total=true"},
      {"Mark Cycle", "cycle progress=started !ends_cycle"},
      {"Undo Cycle 1ms", "undo_cycle ends_cycle=true"},
      {"Clear Claimed Marks 1ms", "clear_claimed_marks duration=0.001 !adds_to_total"},
      {"Scan Root Regions 1ms", "scan_root_regions duration=0.001"},
      {"Mark (1.500s)", "mark progress=started"},
      {"Mark (1,500s, 1,520s) 20,000ms", "mark duration=0.02 !adds_to_total !nested"},
      {"Mark From Roots 1ms", "mark_from_roots nested=true"},
      {"Preclean 1ms", "preclean nested=true !adds_to_total"},
      {"Mark Abort", "mark progress=aborted"},
      {"Mark reset for overflow", "mark progress=restarted"},
      {"Rebuild Remembered Sets 1ms", "rebuild_remembered_sets duration=0.001"},
      {"Rebuild Remembered Sets and Scrub Regions 1ms", "rebuild_remembered_sets duration=0.001"},
      {"Create Live Data 1ms", "create_live_data duration=0.001"},
      {"Complete Cleanup 1ms", "complete_cleanup duration=0.001"},
      {"Cleanup for Next Mark 1ms", "cleanup_for_next_mark duration=0.001"},
      {"String Deduplication 900.0B->300.0B(600.0B) avg 66.7% (1.100s, 1.102s) 2.000ms",
       "string_deduplication duration=0.002 !adds_to_total"},
      {"String Deduplication 20/800.0B (new), 5/200.0B (deduped), avg 25.0%, 1.000ms of 2.000ms",
       "string_deduplication duration=0.002"},
  };
  for (const auto& [line, event] : rows) {
    expect_events("Using G1\nGC(5) Concurrent " + line, "concurrent_phase phase=concurrent_" + event);
  }
}

TEST(G1, TheLiveSetIsKnownWhenACyclesGarbageIsGone) {
  expect_events(R"(
GC(1) Pause Young (Concurrent Start) (G1 Evacuation Pause) 90M->70M(128M) 1ms
GC(2) Pause Cleanup 120M->120M(128M) 1ms
GC(3) Pause Young (Prepare Mixed) (G1 Evacuation Pause) 125M->72M(128M) 1ms
GC(4) Pause Young (Mixed) (G1 Evacuation Pause) 80M->50M(128M) 1ms
GC(5) Pause Young (Mixed) (G1 Evacuation Pause) 60M->30M(128M) 1ms
GC(6) Pause Young (Normal) (G1 Evacuation Pause) 90M->35M(128M) 1ms
GC(7) Pause Young (Concurrent Start) (G1 Evacuation Pause) 90M->60M(128M) 1ms
GC(8) Pause Cleanup 120M->120M(128M) 1ms
GC(9) Pause Young (Normal) (G1 Evacuation Pause) 125M->58M(128M) 1ms
GC(10) Pause Young (Normal) (G1 Evacuation Pause) 125M->61M(128M) 1ms)",
                R"(
memory gc_id=1 !live
memory gc_id=2 live=70M
memory gc_id=3 !live
memory gc_id=4 scope=partial !live
memory gc_id=5 scope=partial !live
memory gc_id=6 scope=young live=30M
memory gc_id=7 !live
memory gc_id=8 scope=reading !live
memory gc_id=9 live=58M
memory gc_id=10 !live)");
}

}  // namespace
}  // namespace gctail::test
