// The lines are written, not recorded.
#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(LegacyG1, EveryKindOfEvacuation) {
  const struct {
    std::string_view remarks;
    std::string_view words;
  } rows[] = {
      {"(young)", "kind=young !type !cause !failure"},
      {"(G1 Evacuation Pause) (young)", "kind=young cause=g1_evacuation_pause"},
      {"(System.gc()) (young) (initial-mark)", "kind=young type=concurrent_start cause=system_gc"},
      {"(young) (to-space overflow)", "kind=young failure=evacuation"},
      {"(young) (to-space exhausted)", "kind=young failure=evacuation"},
      {"(young)--", "kind=young failure=evacuation"},
      {"(young) (to-space overflow) (initial-mark)", "kind=young type=concurrent_start failure=evacuation"},
      {"(young) (to-space exhausted) (initial-mark)", "kind=young type=concurrent_start failure=evacuation"},
      {"(young) (initial-mark) (to-space exhausted)", "kind=young type=concurrent_start failure=evacuation"},
      {"(young)Mark stack is full.\n", "kind=young !failure"},
      {"(mixed)", "kind=mixed !failure"},
      {"(mixed) (to-space overflow)", "kind=mixed failure=evacuation"},
      {"(mixed) (to-space exhausted)", "kind=mixed failure=evacuation"},
      {"(mixed) (initial-mark)", "kind=mixed type=concurrent_start"},
      {"(partial)", "kind=mixed"},
      {"(partial) (initial-mark)", "kind=mixed type=concurrent_start"},
      {"(partial) (to-space overflow)", "kind=mixed failure=evacuation"},
      {"(partial) (to-space overflow) (initial-mark)", "kind=mixed type=concurrent_start failure=evacuation"},
  };
  for (const auto& row : rows) {
    const std::string head = "1.000: [GC pause " + std::string(row.remarks);
    const std::string pause = "pause duration=0.012 heap_before=90M heap_after=60M " + std::string(row.words);
    expect_events(head + " 90M->60M(128M), 0.0120000 secs]", pause);
    expect_events(head + ", 0.01200000 secs]\n   [ 90M->60M(128M)]", pause);
  }
}

TEST(LegacyG1, TheDetailsOfAPause) {
  expect_events(R"(
1.000: [GC pause (G1 Evacuation Pause) (young), 0.0120000 secs]
   [Parallel Time: 9.5 ms, GC Workers: 4]
      [GC Worker Start (ms): Min: 1000.1, Avg: 1000.2, Max: 1000.4, Diff: 0.3]
      [Update RS (ms): Min: 1.0, Avg: 1.5, Max: 2.0, Diff: 1.0, Sum: 6.0]
         [Processed Buffers: Min: 1, Avg: 2.5, Max: 4, Diff: 3, Sum: 10]
      [Object Copy (ms): Min: 7,0, Avg: 7,5, Max: 8,0, Diff: 1,0, Sum: 30,0]
   [Code Root Fixup: 0.1 ms]
   [Code Root Migration: 0.2 ms]
   [Code Root Purge: 0.3 ms]
   [String Dedup Fixup: 0.4 ms, GC Workers: 2]
      [Queue Fixup (ms): Min: 0.1, Avg: 0.1, Max: 0.1, Diff: 0.0, Sum: 0.2]
   [Clear CT: 0.5 ms]
   [Expand Heap: 0.6 ms]
   [Other: 0.7 ms]
      [Ref Proc: 0.2 ms]
      [Vendor Phase: 0.1 ms]
   [Eden: 24.0M(24.0M)->0.0B(20.0M) Survivors: 2048.0K->4096.0K Heap: 90.0M(128.0M)->70.0M(128.0M)]
 [Times: user=0.04 sys=0.00, real=0.01 secs] )",
                R"(
sub_phase phase=evacuate duration=0.0095 !nested
workers task=evacuate used=4
worker_summary phase=worker_start min=1.0001 max=1.0004 !sum
worker_summary phase=update_rs min=0.001 average=0.0015 max=0.002 diff=0.001 sum=0.006
worker_summary phase=processed_buffers min=1 average=2.5 sum=10
worker_summary phase=object_copy min=0.007 sum=0.03
sub_phase phase=code_root_fixup duration=0.0001
sub_phase phase=code_root_migration duration=0.0002
sub_phase phase=code_root_purge duration=0.0003
sub_phase phase=string_dedup_fixup duration=0.0004
workers task=string_dedup_fixup used=2
worker_summary phase=queue_fixup sum=0.0002
sub_phase phase=clear_card_table duration=0.0005
sub_phase phase=expand_heap duration=0.0006
sub_phase phase=remainder duration=0.0007 !nested
sub_phase phase=reference_processing nested=true
sub_phase phase=other nested=true
pause duration=0.012 heap_before=90M heap_after=70M heap_committed=128M
memory eden_before=24M eden_committed=20M survivor_after=4M young_before=26M young_committed=24M old_before=64M old_after=66M
cpu user=0.04)");
}

TEST(LegacyG1, OldJdksListEachWorker) {
  expect_events(R"(
1.000: [GC pause (young), 0.01200000 secs]
      [GC Worker Start Time (ms):  1000.0  1000.2]
      [Update RS (ms):  1.0  3.0
       Avg:   2.0, Min:   1.0, Max:   3.0]
         [Processed Buffers : 2 6
          Sum: 8, Avg: 4, Min: 2, Max: 6]
      [Object Copy (ms):  7.0])",
                R"(
worker_summary phase=worker_start average=1.0001 workers=2 !sum
worker_summary phase=update_rs min=0.001 average=0.002 max=0.003 workers=2
worker_summary phase=processed_buffers sum=8 workers=2
worker_summary phase=object_copy sum=0.007 workers=1)");
}

TEST(LegacyG1, ThePauseWaitsForItsSizesOnlyUntilAFlush) {
  Reading reading;
  reading.feed("1.000: [GC pause (young), 0.0120000 secs]");
  EXPECT_TRUE(reading.pauses().empty());
  EXPECT_FALSE(reading.in_pause());
  reading.flush().feed("   [Eden: 24.0M(24.0M)->0.0B(20.0M) Survivors: 0.0B->0.0B Heap: 90.0M(128.0M)->70.0M(128.0M)]");
  expect_events(reading.flush(), "pause duration=0.012 !heap_after\nmemory heap_after=70M");
}

TEST(LegacyG1, AFullCollectionsAllocationCountsOnce) {
  constexpr std::string_view kFull = R"(
2.000: [Full GC (Allocation Failure)  120M->40M(128M), 0.5000000 secs]
   [Eden: 0.0B(6.0M)->0.0B(20.0M) Survivors: 0.0B->0.0B Heap: 120.5M(128.0M)->40.5M(128.0M)], [Perm: 90K->80K(100K)])";
  expect_events(std::string(kFull).append(kFull), R"(
pause kind=full
memory scope=whole heap_after=40M
memory scope=whole heap_after=41472K allocated=0
pause kind=full
memory scope=whole heap_after=41472K metaspace_after=80K !allocated)");
}

TEST(LegacyG1, AreasStayWithinTheHeap) {
  expect_events(R"(
1.000: [GC pause (young), 0.0120000 secs]
   [Eden: 24.0M(24.0M)->0.0B(100.0M) Survivors: 0.0B->8.0M Heap: 23.0M(64.0M)->7.0M(64.0M)])",
                "memory young_before=23M young_after=7M young_committed=64M old_after=0 old_committed=0");
}

TEST(LegacyG1, ACycleAndItsTimeCountOnce) {
  expect_events(R"(
1.000: [GC concurrent-root-region-scan-start]
1.010: [GC concurrent-root-region-scan-end, 0.0100000 secs]
1.010: [GC concurrent-mark-start]
1.050: [GC concurrent-mark-reset-for-overflow]
1.110: [GC concurrent-mark-end, 0.1000000 sec]
1.110: [GC remark 1.110: [Finalize Marking, 0.0010000 secs] 1.111: [GC ref-proc, 0.0020000 secs] 1.113: [Unloading, 0.0030000 secs], 0.0070000 secs]
1.160: [GC concurrent-mark-end, 0.1500000 secs]
1.160: [GC concurrent-count-start]
1.180: [GC concurrent-count-end, 0.0200000]
1.180: [GC cleanup 90M->80M(128M), 0.0010000 secs]
1.181: [GC concurrent-cleanup-start]
1.182: [GC concurrent-cleanup-end, 0.0010000 secs]
1.190: [GC concurrent-mark-abort]
2.000: [GC concurrent-mark-start]
2.500: [GC concurrent-mark-abort]
3.000: [GC concurrent-string-deduplication, 40.0K->10.0K(30.0K), avg 75.0%, 0.0030000 secs])",
                R"(
concurrent_phase phase=concurrent_scan_root_regions progress=started
concurrent_phase phase=concurrent_scan_root_regions duration=0.01 adds_to_total=true
concurrent_phase phase=concurrent_mark progress=started
concurrent_phase phase=concurrent_mark progress=restarted
concurrent_phase phase=concurrent_mark duration=0.1 adds_to_total=true
sub_phase phase=finalize_marking duration=0.001
sub_phase phase=reference_processing duration=0.002
sub_phase phase=class_unloading duration=0.003
pause kind=cycle type=remark duration=0.007
concurrent_phase phase=concurrent_mark duration=0.05
concurrent_phase phase=concurrent_create_live_data progress=started
concurrent_phase phase=concurrent_create_live_data duration=0.02
pause kind=cycle type=cleanup duration=0.001 heap_after=80M
concurrent_phase phase=concurrent_cycle ends_cycle=true !duration
concurrent_phase phase=concurrent_complete_cleanup progress=started
concurrent_phase phase=concurrent_complete_cleanup duration=0.001
concurrent_phase progress=aborted !ends_cycle
concurrent_phase progress=started
concurrent_phase progress=aborted ends_cycle=true
concurrent_phase phase=concurrent_string_deduplication duration=0.003 !adds_to_total)");
}

TEST(LegacyG1, TheLiveSetShowsWhenACyclesGarbageIsGone) {
  expect_events(R"(
[GC pause (young) (initial-mark) 99M->80M(128M), 0.0100000 secs]
[GC cleanup 90M->88M(128M), 0.0010000 secs]
[GC pause (young) 99M->78M(128M), 0.0100000 secs]
[GC pause (mixed) 90M->50M(128M), 0.0100000 secs]
[GC pause (mixed) 60M->30M(128M), 0.0100000 secs]
[GC pause (young) 60M->35M(128M), 0.0100000 secs]
[GC cleanup 90M->60M(128M), 0.0010000 secs]
[GC pause (young) 70M->40M(128M), 0.0100000 secs]
[GC pause (young) 70M->45M(128M), 0.0100000 secs])",
                R"(
memory !live
memory scope=reading live=80M
memory live=78M
memory scope=partial !live
memory scope=partial !live
memory live=30M
memory scope=reading !live
memory !live
memory live=40M)");
}

TEST(LegacyG1, HeapSummariesAddRegionsAndMetaspace) {
  expect_events(R"(
{Heap before GC invocations=1 (full 0):
  region size 2048K, 12 young (24576K), 1 survivors (2048K)
 Metaspace       used 80K, capacity 90K, committed 100K, reserved 9000K
1.000: [GC pause (young) 90M->70M(128M), 0.0120000 secs]
Heap after GC invocations=2 (full 0):
  region size 2048K, 2 young (4096K), 2 survivors (4096K)
 Metaspace       used 80K, capacity 90K, committed 100K, reserved 9000K
})",
                R"(
jvm_info format=legacy
jvm_info collector=g1
jvm_info region_size=2M
memory heap_after=70M
regions area=eden before=11 after=0
regions area=survivor before=1 after=2
memory scope=reading metaspace_after=80K metaspace_committed=100K)");
}

}  // namespace
}  // namespace gctail::test
