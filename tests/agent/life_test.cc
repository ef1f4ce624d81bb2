// What the closes of a log's writer say about its JVM.
#include <utime.h>

#include "agent/fleet_fixture.h"

namespace gctail {
namespace {

class Life : public FleetFixture {
 protected:
  Life() {
    config.sources = {{.path = path("gc.log")}};
    append("gc.log", "");
    start();
  }

  std::ofstream start_jvm() {
    std::ofstream log(path("gc.log"), std::ios::app);
    step();
    log << kG1Banner << young_pauses(0, 3) << std::flush;
    step();
    return log;
  }

  void wait_for_verdict() {
    step();
    clock.advance(WriterWatch::kRotationAllowance);
    step();
  }

  std::optional<bool> is_up() { return only_jvm().is_up(); }
  std::int64_t exits() { return only_jvm().totals().exits[ExitReason::unknown]; }
};

TEST_F(Life, ACloseIsAnExitOnceNoFileFollows) {
  std::ofstream log = start_jvm();
  log.close();
  look();
  look();
  EXPECT_EQ(is_up(), true);
  wait_for_verdict();
  EXPECT_EQ(is_up(), false);
  log = start_jvm();
  EXPECT_EQ(is_up(), true);
  EXPECT_EQ(exits(), 1);
}

TEST_F(Life, AJvmThatIsIdleAfterARotationLivesUntilItClosesTheEmptyFile) {
  std::ofstream log = start_jvm();
  log.close();
  std::filesystem::rename(path("gc.log"), path("gc.log.0"));
  log.open(path("gc.log"));
  wait_for_verdict();
  EXPECT_EQ(is_up(), true);
  log.close();
  wait_for_verdict();
  EXPECT_EQ(exits(), 1);
}

TEST_F(Life, AJvmThatIsIdleAfterCopytruncateLivesUntilItClosesTheEmptyFile) {
  std::ofstream log = start_jvm();
  log << young_pauses(3, 1) << std::flush;  // The agent has to read this from the copy.
  std::filesystem::copy_file(path("gc.log"), path("gc.log.1"));
  std::ofstream(path("gc.log"), std::ios::trunc).close();
  wait_for_verdict();
  EXPECT_EQ(is_up(), true);
  log.close();
  wait_for_verdict();
  EXPECT_EQ(exits(), 1);
}

TEST_F(Life, ASlowTouchIsNoExit) {
  const std::ofstream log = start_jvm();
  std::ofstream touch(path("gc.log"), std::ios::app);
  ASSERT_EQ(utime(path("gc.log").c_str(), nullptr), 0);
  look();
  clock.advance(kSecond);
  touch.close();
  wait_for_verdict();
  EXPECT_EQ(is_up(), true);
}

TEST_F(Life, AChangeOfModeHidesNoExitThatIsLogged) {
  std::ofstream log = start_jvm();
  std::filesystem::permissions(path("gc.log"), std::filesystem::perms::owner_all);
  log << young_pauses(3, 1);
  log.close();
  wait_for_verdict();
  EXPECT_EQ(is_up(), false);
}

TEST_F(Life, AChangeOfModeHidesNoKill) {
  std::ofstream log = start_jvm();
  clock.advance(kMinute);
  std::filesystem::permissions(path("gc.log"), std::filesystem::perms::owner_all);
  log.close();
  wait_for_verdict();
  EXPECT_EQ(is_up(), false);
}

TEST_F(Life, AnotherWritersVisitIsNoExit) {
  std::ofstream log = start_jvm();
  for (const char* text : {"deployed\n", "", "deployed again\n"}) {
    clock.advance(kMinute);
    append("gc.log", text);
    wait_for_verdict();
    EXPECT_EQ(is_up(), true);
  }
  log.close();
  wait_for_verdict();
  EXPECT_EQ(exits(), 1);
}

TEST_F(Life, ReadersHideNoKill) {
  std::ofstream log = start_jvm();
  const std::ifstream pager(path("gc.log"));
  step();
  clock.advance(kSecond);
  std::ifstream(path("gc.log")).close();
  log.close();
  wait_for_verdict();
  EXPECT_EQ(is_up(), false);
}

TEST_F(Life, AKillWhileTheAgentWasDownCountsAtTheNextStart) {
  std::ofstream log = start_jvm();
  const std::string checkpoint = kill();
  log.close();
  restore(checkpoint);
  step();
  std::filesystem::rename(path("gc.log"), path("gc.log.0"));
  log = start_jvm();
  EXPECT_EQ(exits(), 1);
}

TEST_F(Life, AJvmThatStartsBesideOneFromBeforeTheAgentIsNoSignOfItsEnd) {
  const std::ofstream old_log = start_jvm();
  start();
  std::filesystem::rename(path("gc.log"), path("gc.log.0"));
  std::ofstream new_log(path("gc.log"));
  new_log << kG1Banner << std::flush;  // A JVM writes this before the agent can watch the file.
  wait_for_verdict();
  EXPECT_EQ(only_jvm().totals().restarts, 1);
  EXPECT_EQ(exits(), 0);
}

TEST_F(Life, AnExitThatOnlyTheNextStartShowsIsDatedToThatStart) {
  append("gc.log", kG1Banner + young_pauses(0, 1));
  shift_last_write("gc.log", -std::chrono::hours(1));
  step();
  const std::string checkpoint = kill();
  run_jvm("gc.log", 600);  // It has one pause a second.
  restore(checkpoint);
  step();
  const Totals& totals = only_jvm().totals();
  const Nanos age = clock.wall() - totals.time_of(totals.last_exit[ExitReason::unknown]).value_or(0);
  EXPECT_EQ((age + kMinute / 2) / kMinute, 10);
}

TEST_F(Life, AnEndRightAfterARotationIsNoticed) {
  std::ofstream log = start_jvm();
  log.close();
  std::filesystem::rename(path("gc.log"), path("gc.log.0"));
  append("gc.log", young_pauses(3, 1));
  wait_for_verdict();
  EXPECT_EQ(is_up(), false);
}

TEST_F(Life, AJvmWhoseLogWasMovedAsideEndsWhenItClosesTheOldFile) {
  std::ofstream log = start_jvm();
  std::filesystem::rename(path("gc.log"), path("gc.log.1"));
  append("gc.log", "");
  wait_for_verdict();
  EXPECT_EQ(is_up(), true);
  log.close();
  wait_for_verdict();
  EXPECT_EQ(is_up(), false);
}

// containerd opens the new file before it closes the old one.
TEST_F(Life, TheKubeletsRotationIsNoExit) {
  std::ofstream log = start_jvm();
  std::filesystem::rename(path("gc.log"), path("gc.log.20260301-101500"));
  const std::ofstream next(path("gc.log"));
  log.close();
  wait_for_verdict();
  EXPECT_EQ(is_up(), true);
}

TEST_F(Life, AWriterThatOpensTheLogForEachLineTellsNothing) {
  append("gc.log", kG1Banner);
  for (int id = 0; id < 3; ++id) append("gc.log", young_pauses(id, 1));
  wait_for_verdict();
  EXPECT_EQ(is_up(), std::nullopt);
  EXPECT_EQ(exits(), 0);
}

TEST_F(Life, AJvmThatStartsBesideTheLastOneIsNoSignOfItsEnd) {
  const std::ofstream old_log = start_jvm();
  std::filesystem::rename(path("gc.log"), path("gc.log.0"));
  const std::ofstream new_log = start_jvm();
  wait_for_verdict();
  EXPECT_EQ(only_jvm().totals().restarts, 1);
  EXPECT_EQ(exits(), 0);
}

TEST(WriterWatch, AfterLostEventsACloseMayHaveBeenMissedUntilTheNextWrite) {
  WriterWatch writer;
  EXPECT_TRUE(writer.would_notice_close());
  writer.note({FileChange::unknown}, 0);
  EXPECT_FALSE(writer.would_notice_close());
  writer.note({FileChange::written, 1}, 0);
  EXPECT_TRUE(writer.would_notice_close());
}

TEST_F(Life, WithoutInotifyNothingTellsThatAJvmLives) {
  config.discovery.inotify = false;
  start();
  const std::ofstream log = start_jvm();
  EXPECT_EQ(is_up(), std::nullopt);
}

}  // namespace
}  // namespace gctail
