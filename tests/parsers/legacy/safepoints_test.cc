// The lines are written, not recorded.
#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(LegacySafepoints, AStopIsForGcWhereAPauseLiesInIt) {
  expect_events(R"(
0.900: Application time: 0.4000000 seconds
1.000: [GC pause (young), 0.0120000 secs]
1.013: Total time for which application threads were stopped: 0.0130000 seconds, Stopping threads took: 0.0005000 seconds
1.500: [GC concurrent-mark-start]Total time for which application threads were stopped: 0.0020000 seconds)",
                R"(
application_time duration=0.4
pause duration=0.012
safepoint gc=true uptime=1.013 duration=0.013 reach=0.0005
safepoint gc=false duration=0.002 !reach)");
}

TEST(LegacySafepoints, TheStatisticsTable) {
  expect_events(R"(
         vmop                    [threads: total initially_running wait_to_block]    [time: spin block sync cleanup vmop] page_trap_count
1.000: G1IncCollectionPause             [      20          1              2    ]      [     1     2     3     1    12    ]  1
2.000: no vm operation                  [      20          0              0    ]      [     0     0     0     1     0    ]  0
Polling page always armed
G1IncCollectionPause               1
    0 VM operations coalesced during safepoint)",
                R"(
no pause
safepoint operation=g1_inc_collection_pause gc=true uptime=1.016 duration=0.016 reach=0.003
safepoint operation=cleanup gc=false duration=0.001)");
}

TEST(LegacySafepoints, AStopInBothFormsCountsOnce) {
  constexpr std::string_view kBoth = R"(
1.000: ThreadDump                       [      20          0              0    ]      [     0     0     0     0     2    ]  0
1.002: Total time for which application threads were stopped: 0.0024000 seconds)";
  expect_events(std::string(kBoth).append(kBoth), "safepoint duration=0.002\nsafepoint duration=0.0024");
}

}  // namespace
}  // namespace gctail::test
