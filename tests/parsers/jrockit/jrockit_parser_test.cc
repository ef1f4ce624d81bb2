#include <string>

#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(JRockit, EachTypeOfEvent) {
  expect_cases({
      // JROCKIT_NURSERY_GC
      {"[memory ] 12.400: Nursery GC 40960K->20480K (65536K), 8.000 ms",
       "memory scope=young\npause kind=young duration=0.008 uptime=12.408 heap_before=40M heap_after=20M "
       "heap_committed=64M"},
      // JROCKIT_PARALLEL_NURSERY_GC
      {"[memory ] 12.400: parallel nursery GC 40960K->20480K (65536K), 8.000 ms", "pause kind=young duration=0.008"},
      // JROCKIT_GC, in one stop and concurrently
      {"[memory ] 19.000-19.150: GC 6291456K->5242880K (8388608K), 149.750 ms",
       "memory scope=whole heap_before=6144M heap_after=5120M heap_committed=8192M\npause kind=full\nno "
       "concurrent_phase"},
      {"[memory ] 14.100-14.410: GC 61440K->16384K (65536K), 21.500 ms",
       "pause kind=cycle duration=0.0215 estimated=true\nconcurrent_phase duration=0.31 ends_cycle=true"},
      // JROCKIT_16_YOUNG_GC
      {"[INFO ][memory ] [YC#4] 3.010-3.016: YC 32768KB->4096KB (65536KB), 0.006 s, sum of pauses 6.125 ms, longest "
       "pause 6.125 ms.",
       "pause kind=young gc_id=4 duration=0.006125 heap_after=4M"},
      // JROCKIT_16_PARALLEL_NURSERY_GC
      {"[INFO ][memory ] 3.010: parallel nursery GC 32768KB->4096KB (65536KB), 6.125 ms",
       "pause kind=young heap_before=32M"},
      // JROCKIT_16_OLD_GC
      {"[INFO ][memory ] [OC#2] 20.000-20.120: OC 65536KB->61440KB (65536KB), 0.120 s, sum of pauses 90.500 ms, "
       "longest pause 90.500 ms.",
       "pause kind=full duration=0.0905"},
      {"[ERROR][memory ] GC mode: Static\n[ERROR][memory ] Throwing OutOfMemory: a large array",
       "failure type=out_of_memory"},
  });
}

TEST(JRockit, EachPrefix) {
  const std::string message = " 12.400: Nursery GC 40960K->20480K (65536K), 8.000 ms";
  expect_cases({
      {"[memory ]" + message, "pause !time"},
      {"[Sun Mar  1 10:15:12 2026][04711][memory ]" + message, "pause time=2026-03-01T10:15:12.000"},
      {"[memory ][Sun Mar 01 10:15:12 2026][04711]" + message, "pause time=2026-03-01T10:15:12.000"},
      {"[INFO ][memory ][Sun Mar  1 10:15:12 2026][1772356512408][04711]" + message,
       "pause time=2026-03-01T09:15:12.408Z"},
  });
}

TEST(JRockit, CountsTheListedStopsOrTheTotalAndNeverBoth) {
  const std::string header = "[memory ] GC mode: Static\n";
  const std::string first = "[gcpause] old collection phase 1 pause time: 2.250000 ms, (start time: 14.100 s)\n";
  const std::string last = "[gcpause] old collection phase 4-0 pause time: 19.250000 ms, (start time: 14.390 s)\n";
  const std::string total = "[memory ] 14.100-14.410: GC 61440K->16384K (65536K), sum of pauses 21.500 ms\n";
  const std::string young = "[memory ] 12.400: parallel nursery GC 40960K->20480K (65536K), 8.000 ms\n";
  const std::string young_stop = "[gcpause] nursery collection pause time: 8.000112 ms\n";
  const std::string both = "pause kind=cycle type=initial_mark duration=0.00225\npause kind=cycle duration=0.01925";
  expect_cases({
      {header + first + last + total, both},
      {first + last + total, both},
      {first + last, both},
      {last + total, "pause duration=0.01925\npause duration=0.00225"},
      {header + last + total, "pause duration=0.0215"},
      {header + first + first + last + total, "loss reason=unparsed\n" + both},
      {young + young_stop, "pause kind=young"},
      {young_stop + young, "pause kind=young"},
      {young_stop + young_stop, "pause kind=young\npause kind=young"},
      {"[gcpause] [OC#2] [pau] 90.500 ms (20.000000-20.090000) OC:Main", "pause kind=full uptime=20.09"},
      {"[gcpause] [OC#2] [pau] 90.500 ms (20.000000-20.090000) OC:Main\n"
       "[gcpause] [OC#2] [con] 5.000 ms (20.090000-20.095000) OC:ConcurrentSweep1\n"
       "[gcpause] [OC#2] [pau] 0.020 ms (20.095000-20.095000) OC:Cleanup",
       "concurrent_phase phase=concurrent_sweep\npause kind=cycle type=final_mark\npause kind=cycle type=cleanup"},
  });
}

TEST(JRockit, SortsOtherLinesAndSeesARestart) {
  Reading reading("[memory ] 90.000: Nursery GC 40960K->20480K (65536K), 8.000 ms");
  EXPECT_EQ(reading.feed_line("[memory ] <s>-<end>: the legend"), Outcome::ignored);
  EXPECT_EQ(reading.feed_line("[DEBUG][memory ] 3 threads started"), Outcome::ignored);
  EXPECT_EQ(reading.feed_line("[INFO ] the application"), Outcome::foreign);
  reading.feed("[memory ] 2.000: Nursery GC 40960K->20480K (65536K), 8.000 ms");
  expect_events(reading, "pause\njvm_start\npause");
  EXPECT_EQ(reading.feed_line("[memory ] 3.000: Nursery GC 40960K->"), Outcome::unrecognised);
}

}  // namespace
}  // namespace gctail::test
