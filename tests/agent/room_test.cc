// Which logs are read if limits.max_sources or the descriptors do not reach for all.
#include "agent/discovery/descriptor_budget.h"
#include "agent/fleet_fixture.h"
#include "support/descriptor_limit.h"

namespace gctail {
namespace {

using namespace std::chrono_literals;

class Room : public FleetFixture {
 protected:
  Room() {
    config.sources = {{.path = path("{jvm}.log")}};
    config.limits.max_sources = 2;
  }

  static bool can_open(std::size_t count) {
    std::vector<Descriptor> descriptors(count);
    for (Descriptor& descriptor : descriptors) descriptor = open_without_blocking("/dev/null");
    return static_cast<bool>(descriptors.back());
  }
};

TEST_F(Room, LogsOfOtherProgramsGiveWayToAJvm) {
  start();
  for (const char* name : {"a.log", "b.log", "c.log"}) append(name, "GET / 200\n");
  step();
  EXPECT_FALSE(fleet->state().source_limit_reached);
  run_jvm("jvm.log", 3);
  step();
  EXPECT_EQ(pauses(), (Counts{{"jvm", 3}}));
}

TEST_F(Room, TheLongestFinishedLogOfAnySourceGivesWayToALiveJvm) {
  config.sources.push_back({.path = path("other/{jvm}.log")});
  run_jvm("a.log", 1);
  run_jvm("b.log", 1);
  shift_last_write("b.log", -1h);
  start();
  run_jvm("other/live.log", 3);
  step();
  EXPECT_EQ(pauses(), (Counts{{"a", 0}, {"live", 3}}));
}

TEST_F(Room, AJvmGivesWayOnlyAfterAMinuteOfSilenceAndNotWhileItHasItsLogOpen) {
  start();
  run_jvm("open.log", 1);
  run_jvm("silent.log", 1);
  step();
  std::ofstream living(path("open.log"), std::ios::app);
  living << young_pauses(1, 1) << std::flush;
  run_jvm("x.log", 3);
  run_jvm("y.log", 3);
  step();
  EXPECT_EQ(pauses(), (Counts{{"open", 2}, {"silent", 1}}));
  clock.advance(10 * kMinute);
  append("x.log", young_pauses(3, 1));
  append("y.log", young_pauses(3, 1));
  step();
  EXPECT_EQ(pauses(), (Counts{{"open", 2}, {"x", 4}}));
  EXPECT_TRUE(fleet->state().source_limit_reached);
}

TEST_F(Room, ALogWithoutGcLinesIsClosedAndLosesNothingIfTheyComeLater) {
  start();
  append("late.log", "starting\n");
  step();
  EXPECT_EQ(fleet->size(), 1);
  for (int line = 0; line < 6; ++line) {
    clock.advance(5 * kSecond);
    append("late.log", "still starting\n");
    step();
    EXPECT_EQ(fleet->size(), 0);
  }
  run_jvm("late.log", 3);
  clock.advance(8 * kSecond);
  step();
  EXPECT_EQ(pauses(), (Counts{{"late", 3}}));
}

TEST_F(Room, LogsLeaveDescriptorsForHttpAlsoAfterARestore) {
  config.limits.max_sources = 1024;
  for (int number = 0; number < 200; ++number) run_jvm(fmt::format("{}-gc.log", number), 1);
  start();
  const std::string checkpoint = kill();
  const test::DescriptorLimit limit(160);
  start();
  EXPECT_TRUE(fleet->state().source_limit_reached);
  EXPECT_EQ(pauses().size(), max_open_logs(config.web.max_connections));
  EXPECT_TRUE(can_open(config.web.max_connections));
  restore(checkpoint);
  step();
  EXPECT_EQ(pauses().size(), max_open_logs(config.web.max_connections));
  EXPECT_TRUE(can_open(config.web.max_connections));
}

}  // namespace
}  // namespace gctail
