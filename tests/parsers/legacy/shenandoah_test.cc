// The lines are written, not recorded.
#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(LegacyShenandoah, AWholeCycle) {
  expect_events(R"(
1.000: [Concurrent reset, 0.100 ms]
Trigger: Learning 1 of 5. Free (70M) is below initial threshold (80M)
1.001: [Pause Init Mark, start]
    Using 2 of 4 workers for init marking
1.002: [Pause Init Mark, 0.400 ms]
1.002: [Concurrent marking (process weakrefs), start]
1.012: [Concurrent marking (process weakrefs), 10.000 ms]
1.012: [Pause Final Mark (process weakrefs), 0.500 ms]
1.013: [Concurrent cleanup 90M->80M(128M), 0.050 ms]
1.013: [Concurrent evacuation
    Failed to allocate TLAB, 64K
, 3.000 ms]
1.016: [Pause Init Update Refs, 0.020 ms]
1.016: [Concurrent update references, 4.000 ms]
1.020: [Pause Final Update Refs, 0.300 ms]
1.021: [Concurrent cleanup 95M->40M(128M), 0.060 ms]
, [Metaspace: 90K->80K(9000K)])",
                R"(
concurrent_phase phase=concurrent_reset duration=0.0001 adds_to_total=true
workers used=2 available=4
pause kind=cycle type=init_mark cause=learning uptime=1.001 duration=0.0004
concurrent_phase phase=concurrent_mark progress=started
concurrent_phase phase=concurrent_mark duration=0.01
pause kind=cycle type=final_mark duration=0.0005
concurrent_phase phase=concurrent_cleanup
concurrent_phase phase=concurrent_evacuation duration=0.003
pause type=init_update_refs duration=0.00002
concurrent_phase phase=concurrent_update_references duration=0.004
pause type=final_update_refs duration=0.0003
concurrent_phase phase=concurrent_cleanup
memory scope=whole heap_after=40M allocated=15M
concurrent_phase phase=concurrent_cycle cause=learning ends_cycle=true
memory scope=reading metaspace_after=80K)");
}

TEST(LegacyShenandoah, OtherEnds) {
  expect_cases({
      {"1.000: [Concurrent cleanup 90M->30M(128M), 0.050 ms]\nTrigger: Time since last GC (9 ms) is larger than 8 ms",
       R"(
concurrent_phase phase=concurrent_cleanup
memory scope=whole heap_after=30M live=30M
concurrent_phase ends_cycle=true)"},
      {"1.000: [Pause Degenerated GC (Mark), start]\n1.009: [Pause Degenerated GC (Mark) 120M->40M(128M), 9.000 ms]",
       "failure type=degenerated\npause kind=full type=degenerated duration=0.009\nmemory scope=whole heap_after=40M"},
      {"[Pause Full 120M->40M(128M), 90.000 ms]", "no failure\npause kind=full duration=0.09\nmemory scope=whole"},
      {"1.000: [Concurrent uncommit 40M->40M(64M), 2.000 ms]",
       "concurrent_phase phase=concurrent_uncommit !adds_to_total\nmemory heap_committed=64M !heap_after"},
  });
}

}  // namespace
}  // namespace gctail::test
