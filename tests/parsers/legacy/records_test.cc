// Tests records that other text has cut into, or that have lost a part. The lines are written, not recorded.
#include "support/expect.h"

namespace gctail::test {
namespace {

constexpr std::string_view kNextYoung =
    "9.000: [GC 9.000: [ParNew: 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K), 0.0120000 secs]\n";

TEST(LegacyRecords, AConcurrentLineMayCutInBetweenAnyTwoWrites) {
  const std::vector<std::string_view> writes = split(
      "1.000: [GC (Allocation Failure) |1.000: [ParNew| (promotion failed)|:| 400K->500K(500K)|, 0.1000000 secs]|"
      "1.100: [CMS| (concurrent mode failure)|:| 1450K->300K(1500K)|, 0.5000000 secs]| 1800K->300K(2000K)|"
      ", [Metaspace: 90K->80K(9000K)]|, 0.6100000 secs]| [Times: user=0.70 sys=0.00, real=0.61 secs] ",
      '|');
  for (std::size_t cut = 1; cut < writes.size(); ++cut) {
    std::string log;
    for (std::size_t i = 0; i < writes.size(); ++i) {
      if (i == cut) {
        log += "1.050: [CMS-concurrent-mark: 0.150/0.200 secs] [Times: user=9.00 sys=0.00, real=0.20 secs] \n";
      }
      log += writes[i];
    }
    expect_events(log, R"(
failure type=promotion
failure type=concurrent_mode
pause kind=full uptime=1 duration=0.61 heap_after=300K
memory young_before=400K old_after=300K metaspace_after=80K
cpu user=0.7)");
    expect_events(log, "concurrent_phase duration=0.2");
  }
}

TEST(LegacyRecords, FlagsAddTextWithinARecord) {
  expect_cases({
      {R"(
1.000: [Full GC1.000: [Class Histogram (before full gc):
 num     #instances         #bytes  class name
----------------------------------------------
   1:          3000         240000  [C
   2:          2000          48000  [Ljava.lang.Object;
Total          5000         288000
, 2.0000000 secs]3.000: [CMS[Unloading class Example]
: 800K->300K(1500K), 0.5000000 secs]3.500: [Heap Dump (after full gc): , 4.0000000 secs] 900K->300K(2000K), 6.5100000 secs])",
       R"(
sub_phase phase=class_histogram duration=2
sub_phase phase=old_generation duration=0.5
sub_phase phase=heap_dump duration=4
pause kind=full duration=6.51)"},
      {R"(
1.000: [GCBefore GC:
Statistics for BinaryTreeDictionary:
------------------------------------
Total Free Space: 5000
1.000: [ParNew: 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K)After GC:
Tree      Height: 3
, 0.0120000 secs])",
       "no failure\npause kind=young duration=0.012"},
      {R"(
1.000: [GC {Heap before gc invocations=3:
 def new generation   total 500K, used 400K [0x1000, 0x2000, 0x3000)
1.000: [DefNew: 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K)Heap after gc invocations=4:
}
, 0.0120000 secs])",
       "pause duration=0.012 heap_after=600K"},
      {"1.000: [GC 1.000: [vendor phase, 0.0050000 secs] 900K->600K(2000K), 0.0120000 secs]", "pause duration=0.012"},
      {"1.000: [Preclean WeakReferences1.000: [GC 1.000: [ParNew: 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K), "
       "0.0120000 secs]\n, 0.0200000 secs]",
       "pause duration=0.012\nconcurrent_phase phase=preclean_weak_references duration=0.02"},
  });
}

TEST(LegacyRecords, StampsThatThreadsWroteOverEachOther) {
  expect_cases({
      {"2026-03-01T10:15:00.123+0100: 2026-03-01T10:15:00.123+0100: 7.000: 7.000: [GC concurrent-mark-start]\n"
       "[Full GC 900K->300K(2000K), 0.5000000 secs]",
       "pause time=2026-03-01T09:15:00.123Z uptime=7"},
      {"7.000: [GC pause (young), 0.0120000 secs]\n      7.012: [GC Worker Start (ms):[GC concurrent-mark-start]\n"
       "  7000.1  7000.1]\n7.012: [GC Worker End (ms):  7011.0]\n   [ 90M->60M(128M)]",
       "concurrent_phase progress=started\npause duration=0.012 heap_after=60M"},
      {"7.0007.000: : [GC pause (young) 90M->60M(128M), 0.0120000 secs]", "pause uptime=7"},
      {"7.000: [GC2026-03-01T10:15:00.123+0100: 7.001: [ParNew: 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K), "
       "0.0120000 secs]",
       "pause uptime=7 duration=0.012"},
  });
}

TEST(LegacyRecords, AnAbandonedRecordSwallowsNothing) {
  for (const std::string_view cut : {
           "1.000: [GC 1.000: [ParNew (promotion failed): 400K->500K(500K), 0.1000000 secs]1.100: [CMS\n",
           "1.000: [GC (CMS Final Remark) [YG occupancy: 400 K (500 K)]\n",
           "1.000: [GC[YG occupancy: 400 K (500 K)]1.000: [Rescan (parallel) \n",
           "1.000: [Full GC 1.000: [Class Histogram\n",
           "9.000: [GC ",
           "1.000: [ParNew2.000: [ParNew",
       }) {
    const Reading reading(std::string(cut).append(kNextYoung));
    expect_events(reading, "pause kind=young uptime=9 duration=0.012 !failure");
    EXPECT_FALSE(reading.in_pause()) << cut;
  }
}

TEST(LegacyRecords, TheScavengeOfAnAbandonedRemarkStillCounts) {
  expect_events("1.000: [GC (CMS Final Remark) 1.000: [GC (CMS Final Remark)  900K->600K(2000K), 0.0300000 secs]\n" +
                    std::string(kNextYoung),
                "pause kind=young duration=0.03\npause duration=0.012");
}

TEST(LegacyRecords, APauseCountsWithoutItsHead) {
  expect_cases({
      {"1.000: [CMS-concurrent-mark-start]\n: 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K), 0.0120000 secs]",
       "pause kind=young duration=0.012 heap_after=600K"},
      {"1.000: [CMS-concurrent-mark-start]\n (concurrent mode failure): 800K->300K(1500K), 0.5000000 secs] "
       "900K->300K(2000K), 0.5100000 secs]",
       "failure type=concurrent_mode\npause kind=full duration=0.51"},
      {"1.000: [GC concurrent-mark-start]\n, 0.0120000 secs]\n   [Parallel Time: 9.5 ms]\n   [ 90M->60M(128M)]",
       "pause kind=young duration=0.012 heap_after=60M"},
  });
}

TEST(LegacyRecords, AGapDropsWhatIsOpen) {
  Reading reading;
  reading.feed("1.000: [Full GC (System.gc()) ").cross(Seam::gap);
  EXPECT_FALSE(reading.in_pause());
  reading.feed(" 900K->600K(2000K), 0.0120000 secs]");
  expect_events(reading.flush(), "loss reason=rotation_gap count=1\nno pause");
}

}  // namespace
}  // namespace gctail::test
