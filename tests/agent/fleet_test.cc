#include "agent/fleet_fixture.h"

namespace gctail {
namespace {

class OneLog : public FleetFixture {
 protected:
  OneLog() { config.sources = {{.path = path("logs/gc.log")}}; }

  // Lets the time pass, and returns how long the JVM then seems to have been in a pause.
  Nanos pause_in_progress_after(Nanos time) {
    clock.advance(time);
    step();
    return only_jvm().view(clock.steady()).source.pause_in_progress;
  }
};

TEST_F(OneLog, HasSeriesBeforeItExistsAndIsThenCountedWhole) {
  start();
  EXPECT_EQ(pauses(), (Counts{{"gc", 0}}));
  EXPECT_FALSE(only_jvm().view(0).source.up);
  EXPECT_TRUE(fleet->is_ready());
  append("logs/gc.log", kG1Banner + young_pauses(0, 3));
  step();
  EXPECT_EQ(pauses(), (Counts{{"gc", 3}}));
  EXPECT_TRUE(only_jvm().view(0).source.up);
}

TEST_F(OneLog, InotifyAloneWakesIt) {
  append("logs/gc.log", kG1Banner);
  start();
  while (fleet->work(kSecond)) {
  }
  append("logs/gc.log", young_pauses(0, 1));
  fleet->on_inotify();
  fleet->work(kSecond);
  EXPECT_EQ(pauses(), (Counts{{"gc", 1}}));
  EXPECT_FALSE(fleet->state().polling);
}

TEST_F(OneLog, SilentInotifyIsNoticedAndLosesNothing) {
  append("logs/gc.log", kG1Banner);
  start();
  for (int id = 0; id < 4; ++id) {
    append("logs/gc.log", young_pauses(id, 1));
    fleet->on_timer();  // on_inotify() is never called, as if the filesystem raised no events.
    fleet->work(kSecond);
  }
  EXPECT_EQ(pauses(), (Counts{{"gc", 4}}));
  EXPECT_TRUE(fleet->state().polling);
}

TEST_F(OneLog, AFileOfAnUnexpectedNameIsFoundWithinTenPollsThoughInotifyIsSilent) {
  append("logs/gc.log", kG1Banner);
  shift_last_write("logs/gc.log", std::chrono::seconds(-60));
  start();
  append("logs/gc.log.3.current", kG1Banner + young_pauses(0, 2));
  for (int poll = 0; poll < 10; ++poll) {
    fleet->on_timer();
    fleet->work(kSecond);
  }
  EXPECT_EQ(pauses(), (Counts{{"gc", 2}}));
}

TEST_F(OneLog, IsNotReadyUntilItsHistoryIsRead) {
  append("logs/gc.log", kG1Banner + young_pauses(0, 3));
  fleet.emplace(config, FleetRecord{}, clock, DiskWorkers::Mode::immediate);
  EXPECT_FALSE(fleet->is_ready());
  step();
  EXPECT_TRUE(fleet->is_ready());
  EXPECT_EQ(pauses(), (Counts{{"gc", 0}}));
  EXPECT_EQ(only_jvm().totals().run.identity.collector, Collector::g1);
}

TEST_F(OneLog, AnOpenPauseAgesUntilItPassesTheLimit) {
  start();
  append("logs/gc.log", kG1Banner + young_pauses(0, 1) + kPauseStart);
  step();
  EXPECT_EQ(pause_in_progress_after(7 * kSecond), 7 * kSecond);
  const Nanos limit = config.metrics.pause_in_progress_limit.count();
  EXPECT_EQ(pause_in_progress_after(limit - 7 * kSecond), limit);
  EXPECT_EQ(pause_in_progress_after(1), 0);
}

TEST_F(OneLog, AnOpenPauseStopsAgeingWhenItEnds) {
  start();
  append("logs/gc.log", kG1Banner + young_pauses(0, 1) + kPauseStart);
  step();
  EXPECT_EQ(pause_in_progress_after(7 * kSecond), 7 * kSecond);
  append("logs/gc.log", "[9.002s][info][gc] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(64M) 2.000ms\n");
  step();
  EXPECT_EQ(pause_in_progress_after(7 * kSecond), 0);
}

TEST_F(OneLog, IsDownAndNotFrozenOnceOnlyArchivesRemain) {
  append("logs/gc.log.0", kG1Banner);
  shift_last_write("logs/gc.log.0", std::chrono::seconds(-60));
  start();
  append("logs/gc.log", young_pauses(0, 1) + kPauseStart);
  step();
  EXPECT_EQ(pause_in_progress_after(kSecond), kSecond);
  std::ofstream log(path("logs/gc.log"), std::ios::app);
  shift_last_write("logs/gc.log", std::chrono::seconds(-30));
  log.close();  // inotify takes the setting of the time for a write, so a close must follow it.
  std::filesystem::remove(path("logs/gc.log"));
  step();
  EXPECT_FALSE(only_jvm().view(0).source.up);
  EXPECT_EQ(pause_in_progress_after(kSecond), 0);
}

TEST_F(OneLog, AnOpenPauseInAnOldLogIsIgnored) {
  append("logs/gc.log", kG1Banner + young_pauses(0, 1) + kPauseStart);
  start();
  EXPECT_EQ(pause_in_progress_after(7 * kSecond), 0);
}

TEST_F(OneLog, AnOpenPauseOutlivesARestartOfTheAgent) {
  start();
  append("logs/gc.log", kG1Banner + young_pauses(0, 1) + kPauseStart);
  step();
  restore(kill());
  step();
  EXPECT_EQ(pause_in_progress_after(7 * kSecond), 7 * kSecond);
}

TEST_F(OneLog, SettingTheSystemsTimeDoesNotAgeAPause) {
  start();
  append("logs/gc.log", kG1Banner + young_pauses(0, 1) + kPauseStart);
  step();
  clock.jump(300 * kSecond);
  EXPECT_EQ(pause_in_progress_after(kSecond), kSecond);
}

TEST_F(OneLog, APauseThatTheParserHoldsBackIsCountedAfterAQuarterSecondOfQuiet) {
  start();
  append("logs/gc.log", kHeldFullGc);
  look();
  clock.advance(250 * kMillisecond - 1);
  look();
  EXPECT_EQ(only_jvm().totals().pauses[PauseKind::full].count(), 0);
  clock.advance(1);
  look();
  EXPECT_EQ(only_jvm().totals().pauses[PauseKind::full].count(), 1);
}

TEST_F(OneLog, AReloadKeepsTheCountsUnderNewLabels) {
  start();
  append("logs/gc.log", kG1Banner + young_pauses(0, 2));
  step();
  config.sources = {{.path = path("logs/*.log"), .name = "renamed"}};
  fleet->reconfigure(config);
  append("logs/gc.log", young_pauses(2, 1));
  step();
  EXPECT_EQ(pauses(), (Counts{{"renamed", 3}}));
}

TEST_F(OneLog, AReloadKeepsASeriesWhosePathChanged) {
  start();
  append("logs/gc.log", kG1Banner + young_pauses(0, 2));
  step();
  config.sources = {{.path = path("elsewhere/gc.log")}};
  fleet->reconfigure(config);
  append("elsewhere/gc.log", kG1Banner + young_pauses(0, 1));
  step();
  EXPECT_EQ(pauses(), (Counts{{"gc", 3}}));
}

}  // namespace
}  // namespace gctail
