#include "support/expect.h"

namespace gctail::test {
namespace {

constexpr int kRotation = -1;
constexpr int kGap = -2;

// Reads a log of pauses with these ids, and with seams between them.
void expect_losses(std::initializer_list<int> steps, std::string_view losses) {
  Reading reading;
  for (const int step : steps) {
    if (step < 0) {
      reading.cross(step == kGap ? Seam::gap : Seam::rotation);
    } else {
      reading.feed("GC(" + std::to_string(step) + ") Pause Cleanup 9M->9M(64M) 1ms");
    }
  }
  SCOPED_TRACE(testing::PrintToString(steps));
  expect_events(reading.flush(), losses);
}

TEST(GcIds, IdsMissingAcrossASeamAreLost) {
  expect_losses({5, kRotation, 7}, "loss reason=rotation_gap count=1");
  expect_losses({5, kRotation, 3, 506, 507}, "loss count=500");
  expect_losses({5, kRotation, 10, 8, 8, 11}, "loss count=3");
  expect_losses({5, kRotation, 8, kRotation, 12}, "loss count=2\nloss count=3");
}

TEST(GcIds, AGapHasReportedOneLossAlready) {
  expect_losses({5, kGap, 7}, "loss count=1");
  expect_losses({5, kGap, 10}, "loss count=1\nloss count=3");
}

TEST(GcIds, LateAndRepeatedIdsAreNoLoss) {
  expect_losses({5, kRotation, 5, 6}, "no loss");
  expect_losses({5, kRotation, 7, kRotation, 8, 6}, "no loss");
  expect_losses({5, 9}, "no loss");
  expect_losses({1, 3, 4, 5, 6, kRotation, 8}, "no loss");
  expect_losses({kRotation, 50}, "no loss");
}

TEST(GcIds, AnInnerPauseAfterASeamIsNoLoss) {
  Reading reading("GC(7) Pause Young (Allocation Failure) 9M->2M(64M) 1ms");
  reading.cross(Seam::rotation).feed("GC(9) Pause Full (Allocation Failure) 9M->2M(64M) 1ms");
  expect_events(reading.flush(), "no loss");
}

TEST(GcIds, ARestartIsNoLossUnlessItsFirstCollectionsAreMissing) {
  const std::string old_run = "[90.000s] GC(70) Pause Cleanup 9M->9M(64M) 1ms";
  const std::string new_run = "[2.000s] GC(6) Pause Cleanup 9M->9M(64M) 1ms";
  expect_events(Reading(old_run).cross(Seam::rotation).feed("[0.004s] Using G1").feed(new_run).flush(), "no loss");
  expect_events(Reading(old_run).cross(Seam::rotation).feed(new_run).flush(), "loss count=6");
}

TEST(GcIds, DroppedMessagesAreCountedAsTheJvmSays) {
  for (const std::string_view prefix : {"[2.000s][warning][     ] ", "[2.000s] ", "[] "}) {
    Reading reading("[1.000s] GC(5) Pause Cleanup 9M->9M(64M) 1ms");
    reading.cross(Seam::rotation).feed(std::string(prefix) + "   119 messages dropped due to async logging");
    reading.feed("[3.000s] GC(20) Pause Cleanup 9M->9M(64M) 1ms");
    expect_events(reading.flush(), "loss reason=async_dropped count=119");
  }
}

}  // namespace
}  // namespace gctail::test
