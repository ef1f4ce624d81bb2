// Tests CMS, iCMS and ASCMS. The lines are written, not recorded.
#include "support/expect.h"

namespace gctail::test {
namespace {

// Adaptive CMS differs in its names alone.
void expect_in_both_spellings(std::initializer_list<Case> cases) {
  for (const Case& row : cases) {
    expect_events(row.log, row.events);
    std::string adaptive(row.log);
    for (const std::string_view name : {"[CMS-", "[CMS:", "[CMS (", "[ParNew", " CMS-"}) {
      for (std::size_t at = 0; (at = adaptive.find(name, at)) != std::string::npos;) adaptive.insert(++at, "AS");
    }
    EXPECT_NE(adaptive, row.log);
    expect_events(adaptive, row.events);
  }
}

TEST(LegacyCms, Pauses) {
  expect_in_both_spellings({
      {"1.000: [GC 1.000: [ParNew: 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K) icms_dc=7 , 0.0120000 secs]",
       "pause kind=young duration=0.012\nmemory young_after=40K old_after=560K"},
      {"1.000: [GC [1 CMS-initial-mark: 800K(1500K)] 900K(2000K), 0.0020000 secs]",
       "pause kind=cycle type=initial_mark duration=0.002 heap_after=900K !heap_before\nno memory"},
      {"1.000: [GC[YG occupancy: 100 K (500 K)]1.000: [Rescan (parallel) , 0.0100000 secs]1.010: [weak refs "
       "processing, "
       "0.0020000 secs]1.012: [class unloading, 0.0030000 secs]1.015: [scrub symbol & string tables, 0.0040000 secs] "
       "[1 CMS-remark: 800K(1500K)] 900K(2000K), 0.0200000 secs]",
       R"(
sub_phase phase=rescan duration=0.01
sub_phase phase=reference_processing duration=0.002
sub_phase phase=class_unloading duration=0.003
sub_phase phase=scrub_symbol_and_string_tables duration=0.004
pause kind=cycle type=remark duration=0.02)"},
      {"1.000: [Full GC 1.000: [CMS: 800K->300K(1500K), 0.5000000 secs] 900K->300K(2000K), [CMS Perm : "
       "90K->80K(100K)], "
       "0.5100000 secs]",
       "no failure\npause kind=full duration=0.51\nmemory scope=whole old_after=300K metaspace_after=80K"},
      {"1.000: [Full GC 1.000: [CMS (concurrent mode failure): 800K->300K(1500K), 0.5000000 secs] 900K->300K(2000K), "
       "0.5100000 secs]",
       "failure type=concurrent_mode\npause kind=full failure=concurrent_mode duration=0.51"},
      {"1.000: [Full GC (System) 1.000: [CMS (concurrent mode interrupted): 800K->300K(1500K), 0.5000000 secs] "
       "900K->300K(2000K), 0.5100000 secs]",
       "no failure\npause kind=full cause=system_gc duration=0.51"},
      {"1.000: [GC 1.000: [ParNew (0: promotion failure size = 12)  (promotion failed): 400K->500K(500K), 0.1000000 "
       "secs]"
       "1.100: [CMS: 1450K->300K(1500K), 0.5000000 secs] 1800K->300K(2000K), 0.6100000 secs]",
       "failure type=promotion\npause kind=full duration=0.61\nmemory young_after=0 old_before=1400K"},
  });
}

TEST(LegacyCms, ACycleAndItsTimeCountOnce) {
  expect_in_both_spellings({{R"(
1.000: [CMS-concurrent-mark-start]
1.200: [CMS-concurrent-mark: 0.150/0.200 secs] [Times: user=0.30 sys=0.00, real=0.20 secs]
1.200: [CMS-concurrent-preclean-start]
1.200: [Preclean SoftReferences, 0.0001000 secs]1.210: [CMS-concurrent-preclean: 0.009/0.010 secs]
1.210: [CMS-concurrent-abortable-preclean-start]
 CMS: abort preclean due to time 6.210: [CMS-concurrent-abortable-preclean: 0.400/5.000 secs]
6.300: [CMS-concurrent-sweep-start]
6.400: [CMS-concurrent-sweep: 0.090/0.100 secs]
6.400: [CMS-concurrent-reset-start]
6.420: [CMS-concurrent-reset: 0.010/0.020 secs])",
                             R"(
no cpu
no pause
concurrent_phase phase=concurrent_mark progress=started
concurrent_phase phase=concurrent_mark duration=0.2 cpu=0.15 adds_to_total=true !ends_cycle
concurrent_phase phase=concurrent_preclean progress=started
concurrent_phase phase=preclean_soft_references duration=0.0001 nested=true !adds_to_total
concurrent_phase phase=concurrent_preclean duration=0.01 adds_to_total=true
concurrent_phase phase=concurrent_abortable_preclean progress=started
concurrent_phase phase=concurrent_abortable_preclean duration=5 uptime=6.21
concurrent_phase phase=concurrent_sweep progress=started
concurrent_phase phase=concurrent_sweep duration=0.1 !ends_cycle
concurrent_phase phase=concurrent_reset progress=started
concurrent_phase phase=concurrent_reset duration=0.02 ends_cycle=true)"}});
}

TEST(LegacyCms, AScavengeBeforeTheRemarkIsPartOfIt) {
  constexpr std::string_view kOnePause = R"(
memory scope=young heap_before=900K heap_after=600K
pause kind=cycle type=remark uptime=1 duration=0.05 heap_before=900K heap_after=600K)";
  expect_cases({
      {R"(
1.000: [GC (CMS Final Remark) [YG occupancy: 400 K (500 K)]1.000: [GC (CMS Final Remark) 1.000: [ParNew: 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K), 0.0120000 secs] [Times: user=0.02 sys=0.00, real=0.01 secs]
1.012: [Rescan (parallel) , 0.0300000 secs][1 CMS-remark: 560K(1500K)] 600K(2000K), 0.0500000 secs] [Times: user=0.09 sys=0.00, real=0.05 secs])",
       "memory heap_after=600K\npause kind=cycle duration=0.05\ncpu user=0.09"},
      {R"(
1.000: [GC[YG occupancy: 400 K (500 K)]1.000: [Scavenge-Before-Remark1.000: [Full GC 1.000: [ParNew: 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K), 0.0120000 secs]
, 0.0130000 secs]1.013: [Rescan (parallel) , 0.0300000 secs] [1 CMS-remark: 560K(1500K)] 600K(2000K), 0.0500000 secs])",
       kOnePause},
      {R"(
1.000: [GC (CMS Final Remark) 1.000: [GC (CMS Final Remark)  900K->600K(2000K), 0.0120000 secs]
 600K(2000K), 0.0500000 secs])",
       kOnePause},
      {R"(
0.500: [GC 800K(2000K), 0.0010000 secs]
1.000: [GC 1.000: [GC 900K->600K(2000K), 0.0120000 secs]
 600K(2000K), 0.0500000 secs])",
       "pause kind=cycle !type duration=0.001\npause kind=cycle type=remark duration=0.05"},
  });
}

TEST(LegacyCms, TheFirstCollectionAfterASweepGivesTheLiveSet) {
  expect_events(R"(
1.000: [GC 1.000: [ParNew: 400K->40K(500K), 0.0100000 secs] 1600K->1260K(2000K), 0.0120000 secs]
1.500: [CMS-concurrent-sweep: 0.090/0.100 secs]
2.000: [GC 2.000: [ParNew: 440K->40K(500K), 0.0100000 secs] 740K->350K(2000K), 0.0120000 secs]
3.000: [GC 3.000: [ParNew: 440K->40K(500K), 0.0100000 secs] 750K->360K(2000K), 0.0120000 secs])",
                "memory !live\nmemory live=350K allocated=400K\nmemory !live allocated=400K");
}

TEST(LegacyCms, WithoutDetailsThePausesShowTheCycle) {
  expect_events(R"(
[GC (CMS Initial Mark)  1500K(2000K), 0.0010000 secs]
[GC (CMS Final Remark)  1600K(2000K), 0.0100000 secs]
[GC (Allocation Failure)  1700K->1300K(2000K), 0.0120000 secs]
[GC (Allocation Failure)  900K->500K(2000K), 0.0120000 secs]
[GC (CMS Initial Mark)  1500K(2000K), 0.0010000 secs]
[Full GC (Allocation Failure)  1900K->600K(2000K), 0.5000000 secs]
[Full GC (Allocation Failure)  1900K->700K(2000K), 0.5000000 secs])",
                R"(
concurrent_phase ends_cycle=true
memory !live
memory !live
memory scope=reading live=500K
failure type=concurrent_mode
memory scope=whole
memory scope=whole)");
}

}  // namespace
}  // namespace gctail::test
