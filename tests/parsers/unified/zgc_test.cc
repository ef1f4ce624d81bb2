#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(Zgc, ASingleGenerationCycle) {
  expect_events(R"(
GC(3) Garbage Collection (Warmup)
GC(3) Pause Mark Start 0.200ms
GC(3) Concurrent Mark 20.000ms
GC(3) Pause Mark End 0.300ms
GC(3) Pause Relocate Start 0.400ms
GC(3) Load: 1.25/0.90/0.85
GC(3) MMU: 2ms/75.0%, 5ms/90.0%, 10ms/92.5%, 20ms/96.0%, 50ms/97.0%, 100ms/98.5%
GC(3) Metaspace: 7M used, 8M committed, 1088M reserved
GC(3)  Capacity:       80M (62%)     80M (62%)     80M (62%)     96M (75%)     96M (75%)     80M (62%)
GC(3)      Live:         -           23M (18%)     23M (18%)     23M (18%)        -             -
GC(3) Reclaimed:         -             -            2M (2%)      35M (27%)        -             -
GC(3) Garbage Collection (Warmup) 64M(50%)->40M(31%))",
                R"(
concurrent_phase phase=concurrent_cycle progress=started
pause kind=cycle type=mark_start cause=warmup duration=0.0002
concurrent_phase phase=concurrent_mark duration=0.02 adds_to_total=true
pause type=mark_end duration=0.0003
pause type=relocate_start duration=0.0004
load one_minute=1.25 five_minutes=0.9 fifteen_minutes=0.85
mmu in_2ms=0.75 in_100ms=0.985
concurrent_phase phase=concurrent_cycle cause=warmup ends_cycle=true !adds_to_total
memory scope=whole heap_before=64M heap_after=40M heap_committed=96M metaspace_after=7M allocated=11M live=23M)");
}

TEST(Zgc, EachPhase) {
  const std::pair<std::string, std::string> rows[] = {
      {"Mark Continue", "mark_continue"},
      {"Mark Free", "mark_free"},
      {"Process Non-Strong References", "references"},
      {"Process Non-Strong", "references"},
      {"Reset Relocation Set", "reset_relocation_set"},
      {"Destroy Detached Pages", "destroy_detached_pages"},
      {"Select Relocation Set", "select_relocation_set"},
      {"Prepare Relocation Set", "prepare_relocation_set"},
      {"Remap Roots", "remap_roots"},
      {"Relocate", "relocate"},
  };
  for (const auto& [name, phase] : rows) {
    const std::string event = "concurrent_phase duration=0.002 phase=concurrent_" + phase;
    expect_events("GC(3) Concurrent " + name + " 2.000ms", event + " adds_to_total=true");
    expect_events("GC(3) O: Concurrent " + name + " 2.000ms", event + " generation=old !adds_to_total");
  }
}

TEST(Zgc, LinesThatAreNoPauses) {
  expect_cases({
      {"GC(3) Major Collection (Proactive) 14M(11%)->22M(17%) 0.035s",
       "no pause\nconcurrent_phase phase=major_cycle duration=0.035 ends_cycle=true adds_to_total=true"},
      {"GC(3) Garbage Collection (Timer) 14M(11%)->12M(9%)", "no pause\nconcurrent_phase ends_cycle=true !duration"},
      {"GC(3) Minor Collection (Timer) Aborted", "concurrent_phase progress=aborted !ends_cycle\nno memory"},
      {"GC(3) Pause Roots (ZWorker#1) 0.300ms", "no pause\nsub_phase phase=roots nested=true"},
      {"GC(3) Pause Roots Threads (ZWorker#1) 0.300ms", "no pause"},
      {"Using The Z Garbage Collector\nGC(3) Concurrent Mark (ZWorker#1) 5.000ms", "no concurrent_phase"},
      {"Allocation Stall (pool (a) 9ms) 21.500ms", "no pause\nstall type=allocation duration=0.0215"},
      {"GC(3) y: Relocation Stall (ZWorkerYoung#0) 0.500ms", "stall type=relocation duration=0.0005"},
      {"[1.000s] Out Of Memory (main)", "failure type=out_of_memory"},
  });
}

TEST(Zgc, OverlappingCyclesCountNoByteTwice) {
  // The old collection frees 30M, of which 20M are gone when the minor cycle ends. 5M and then 10M are allocated.
  expect_events(R"(
GC(1) y: Reclaimed:   -   -   0M (0%)   40M (20%)
GC(1) Minor Collection (Allocation Rate) 140M(70%)->100M(50%) 0.010s
GC(2) Major Collection (High Usage)
GC(2) Y:      Used:   20M (10%)   20M (10%)   20M (10%)   20M (10%)
GC(2) Y:      Live:   -   6M (3%)   4M (2%)   3M (1%)
GC(3) Minor Collection (Allocation Rate)
GC(3) y: Pause Mark Start 0.020ms
GC(2) O: Pause Mark End 0.030ms
GC(3) y:      Used:   105M (52%)   99M (50%)   99M (50%)   77M (38%)   105M (52%)   77M (38%)
GC(3) y:      Used:   25M (12%)   25M (12%)   25M (12%)   15M (7%)
GC(3) y: Reclaimed:   -   -   0M (0%)   8M (4%)
GC(3) y:  Promoted:   -   -   0M (0%)   2M (1%)
GC(3) Minor Collection (Allocation Rate) 105M(52%)->77M(38%) 0.010s
GC(2) O:      Used:   80M (40%)   80M (40%)   80M (40%)   52M (26%)
GC(2) O:      Live:   -   48M (24%)   48M (24%)   48M (24%)
GC(2) O: Reclaimed:   -   -   0M (0%)   30M (15%)
GC(2) Major Collection (High Usage) 100M(50%)->77M(38%) 0.050s)",
                R"(
memory gc_id=1 allocated=0
pause gc_id=3 generation=young cause=allocation_rate
pause gc_id=2 generation=old cause=high_usage
memory gc_id=3 scope=young young_before=25M young_after=15M old_before=80M old_after=62M allocated=0 promoted=2M !live
memory gc_id=2 scope=whole young_before=20M young_after=25M old_after=52M allocated=15M live=54M)");
}

std::string z_safepoint(const std::string& name) {
  return "Safepoint \"" + name + "\", Reaching safepoint: 100000 ns, At safepoint: 200000 ns, Total: 300000 ns\n";
}

TEST(Zgc, SafepointsStandInWhereThereAreNoPauseLines) {
  expect_cases({
      {"GC(4) Major Collection (Warmup)\n" + z_safepoint("ZMarkStartYoungAndOld") + "GC(5) Minor Collection (Timer)\n" +
           z_safepoint("ZMarkStartYoung") + z_safepoint("ZMarkEndOld") + z_safepoint("Cleanup") +
           z_safepoint("ZVerifyOld"),
       "pause kind=cycle type=mark_start cause=warmup gc_id=4 duration=0.0003 from_safepoint=true\n"
       "pause type=mark_start generation=young cause=timer gc_id=5\npause type=mark_end generation=old gc_id=4"},
      {z_safepoint("XRelocateStart"), "pause type=relocate_start !generation"},
      {"Entering safepoint region: ZOperation\nTotal time for which application threads were stopped: 0.0020000 "
       "seconds",
       "pause duration=0.002 from_safepoint=true"},
      {z_safepoint("G1PauseRemark"), "no pause"},
  });
}

TEST(Zgc, SafepointsDoNotStandInBesidePauseLinesWhereverReadingBegins) {
  expect_events(z_safepoint("ZMarkStart") + "GC(3) Pause Mark End 0.050ms\n" + z_safepoint("ZMarkEnd"),
                "pause type=mark_end !from_safepoint");
}

}  // namespace
}  // namespace gctail::test
