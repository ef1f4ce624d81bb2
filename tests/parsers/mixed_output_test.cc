// Tests GC lines on standard output, among the application's.
#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(MixedOutput, AUnifiedLineMayFollowABracketOfTheApplications) {
  expect_events(R"(
[0.004s][info][gc] Using G1
[Stage 1:=> (2 + 1) / 8]
[Stage 1:==> (3 + 1) / 8][0.169s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->3M(32M) 6.000ms
quoting [0.169s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->3M(32M) 6.000ms
)",
                "pause gc_id=0 duration=0.006");
}

TEST(MixedOutput, ALaterPauseOfTheSameCycleIsToldFromAQuoteByItsClock) {
  expect_events(R"(
[2026-03-01T10:15:00.100+0000] GC(4) Pause Mark Start 0.010ms
..[2026-03-01T10:15:00.200+0000] GC(4) Pause Mark End 0.020ms
..[2026-03-01T10:15:00.200+0000] GC(4) Pause Relocate Start 0.030ms
seen: [2026-03-01T10:15:00.100+0000] GC(4) Pause Mark Start 0.010ms
)",
                "pause duration=0.00001\npause duration=0.00002\npause duration=0.00003");
}

TEST(MixedOutput, TheFirstLegacyRecordMayFollowUnfinishedOutput) {
  expect_events("[Stage 1:==> (3 + 1) / 8]0.346: [GC (Allocation Failure)  900K->300K(4000K), 0.0020000 secs]",
                "pause duration=0.002");
}

TEST(MixedOutput, AStrayLineOfAnotherFormatIsNoRestart) {
  expect_events(R"(
1.000: [GC (Allocation Failure)  900K->300K(4000K), 0.0020000 secs]
[gc] done
2.000: [GC (Allocation Failure)  900K->300K(4000K), 0.0030000 secs]
)",
                "no jvm_start\npause duration=0.002\npause duration=0.003");
}

}  // namespace
}  // namespace gctail::test
