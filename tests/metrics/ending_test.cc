#include "metrics/ending.h"

#include <gtest/gtest.h>

#include <string>

#include "metrics/fold.h"

namespace gctail {
namespace {

constexpr Nanos kEnd = 1'800'000'000 * kSecond;

class EndingTest : public testing::Test {
 protected:
  EndingTest() {
    totals.set_bounds({}, {});
    start();
  }

  void start(Collector collector = Collector::g1) {
    fold.on(JvmStart{});
    fold.on(JvmInfo{.format = Format::unified, .collector = collector, .heap_max = 100});
  }
  void collect(PauseKind kind, Bytes before, Bytes after, std::string_view cause = "Allocation Failure") {
    const Usage heap{before, after, 100};
    fold.on(Pause{.at = {.uptime = kMinute}, .kind = kind, .cause = Cause::find(cause), .heap = heap});
    Memory memory{.scope = kind == PauseKind::full ? Scope::whole : Scope::young};
    memory.areas[Area::heap] = heap;
    fold.on(memory);
  }
  void young() { collect(PauseKind::young, 60, 20); }
  void exhaust(Bytes size = 99, std::string_view cause = "Allocation Failure") {
    for (int i = 0; i < 2; ++i) collect(PauseKind::full, size, size, cause);
  }
  void summary(Nanos uptime = kMinute) { fold.on(EndSign{{.uptime = uptime}, EndSign::Kind::summary}); }

  // Returns the exits since the last call.
  std::string exits() {
    std::string names;
    for (const ExitReason reason : values_of<ExitReason>()) {
      for (; totals.exits[reason] > 0; --totals.exits[reason]) names += name_of(reason);
    }
    return names;
  }
  std::string exits_at_restart() {
    start();
    return exits();
  }

  Totals totals;
  HeapFlow flow;
  Reading reading;
  Fold fold{totals, flow, reading};
};

TEST_F(EndingTest, AnExitCountsOnce) {
  summary();
  EXPECT_EQ(totals.run.ending.reason(), ExitReason::clean);
  totals.conclude_run(kEnd);
  EXPECT_EQ(exits_at_restart(), "clean");
  EXPECT_FALSE(totals.run.ending.reason());
}

TEST_F(EndingTest, AnEndWithoutASummaryDependsOnTheFlagsAndTheHeap) {
  EXPECT_EQ(exits_at_restart(), "unknown");
  fold.on(EndSign{.kind = EndSign::Kind::exit_is_logged});
  EXPECT_EQ(exits_at_restart(), "abrupt");
  exhaust();
  EXPECT_TRUE(totals.run.ending.looks_out_of_memory());
  EXPECT_EQ(exits_at_restart(), "out_of_memory");
}

TEST_F(EndingTest, OnlyRepeatedFullGcsForLackOfMemoryAreEvidence) {
  exhaust(99, "System.gc()");
  exhaust(99, "Heap Dump Initiated GC");
  collect(PauseKind::full, 99, 99);
  EXPECT_FALSE(totals.run.ending.looks_out_of_memory());
  exhaust();
  young();
  exhaust(78);
  EXPECT_FALSE(totals.run.ending.looks_out_of_memory());
  start(Collector::parallel);
  exhaust(78);
  EXPECT_TRUE(totals.run.ending.looks_out_of_memory());
}

TEST_F(EndingTest, AHeapThatEmptiesJustBeforeTheSummaryWasADyingThreads) {
  for (const auto& [uptime, reason] : {std::pair(kMinute + kSecond, "out_of_memory"), {kHour, "clean"}}) {
    exhaust();
    collect(PauseKind::full, 99, 3);
    collect(PauseKind::young, 3, 3);
    summary(uptime);
    EXPECT_EQ(exits_at_restart(), reason);
  }
}

TEST_F(EndingTest, ARequestThatAHeapWithRoomRefusesIsTheReasonOfAnEndThatFollowsAtOnce) {
  const auto refuse = [this] {
    collect(PauseKind::full, 80, 50);
    collect(PauseKind::young, 50, 50);
    collect(PauseKind::full, 50, 50);
  };
  refuse();
  summary();
  EXPECT_EQ(exits_at_restart(), "out_of_memory");
  refuse();
  young();
  summary();
  EXPECT_EQ(exits_at_restart(), "clean");
  refuse();
  summary(2 * kMinute);
  EXPECT_EQ(exits_at_restart(), "clean");
  refuse();
  fold.on(EndSign{.kind = EndSign::Kind::summary});
  EXPECT_EQ(exits_at_restart(), "clean") << "nothing tells how much later it is";

  reading.written_by = kEnd;
  Fold live(totals, flow, reading);
  for (const auto& [delay, reason] : {std::pair(kSecond, "out_of_memory"), {kMinute, "abrupt"}}) {
    live.on(EndSign{.kind = EndSign::Kind::exit_is_logged});
    for (int attempt = 0; attempt < 2; ++attempt) {
      live.on(Pause{.kind = PauseKind::full, .cause = Cause::find("Allocation Failure"), .heap = {50, 50, 100}});
    }
    totals.conclude_run(kEnd + delay);
    EXPECT_EQ(exits_at_restart(), reason);
  }
}

TEST_F(EndingTest, ARestartRightAfterARefusedRequestShowsThatTheEndFollowedAtOnce) {
  for (const auto& [delay, reason] : {std::pair(kSecond, "out_of_memory"), {kMinute, "abrupt"}}) {
    fold.on(EndSign{.kind = EndSign::Kind::exit_is_logged});
    for (int attempt = 0; attempt < 2; ++attempt) {
      fold.on(Pause{.at = {.time = kEnd, .uptime = kMinute},
                    .kind = PauseKind::full,
                    .cause = Cause::find("Allocation Failure"),
                    .heap = {50, 50, 100}});
    }
    fold.on(JvmStart{{.time = kEnd + delay, .uptime = 0}});
    EXPECT_EQ(exits(), reason);
  }
}

TEST_F(EndingTest, FullGcsWithoutACauseRefuseNothing) {
  exhaust(20, "");
  summary();
  EXPECT_EQ(exits(), "clean");
}

TEST_F(EndingTest, FullGcsOfAGrowingHeapRefuseNothing) {
  collect(PauseKind::full, 30, 30);
  collect(PauseKind::full, 40, 40);
  summary();
  EXPECT_EQ(exits(), "clean");
}

TEST_F(EndingTest, AnUnreadEndProvesNoKillUntilTheNextPause) {
  fold.on(EndSign{.kind = EndSign::Kind::exit_is_logged});
  totals.run.ending.note_unread_end();
  EXPECT_EQ(exits_at_restart(), "unknown");
  fold.on(EndSign{.kind = EndSign::Kind::exit_is_logged});
  totals.run.ending.note_unread_end();
  young();
  EXPECT_EQ(exits_at_restart(), "abrupt");
}

TEST_F(EndingTest, TheKernelsWordWinsUnlessThereIsASummary) {
  exhaust();
  totals.run.ending.note_process_end(ExitReason::oom_killed);
  EXPECT_TRUE(totals.run.ending.has_process_ended());
  totals.conclude_run(kEnd);
  EXPECT_EQ(totals.last_exit[ExitReason::oom_killed].time, kEnd);
  EXPECT_EQ(exits_at_restart(), "oom_killed");
  totals.run.ending.note_process_end(ExitReason::oom_killed);
  summary();
  EXPECT_EQ(exits_at_restart(), "clean");
  totals.run.ending.note_process_end(ExitReason::abrupt);
  EXPECT_EQ(exits_at_restart(), "abrupt");
}

TEST_F(EndingTest, APauseRevivesTheRunButALateOneMakesNoSecondExit) {
  summary();
  young();
  EXPECT_FALSE(totals.run.ending.reason());
  EXPECT_EQ(exits_at_restart(), "clean");
  summary();
  for (int i = 0; i < 5; ++i) young();
  EXPECT_EQ(exits_at_restart(), "cleanunknown");
}

TEST_F(EndingTest, AGuessAHandoverAndASharedLogCountNoExit) {
  totals.end_run(true);
  EXPECT_EQ(exits_at_restart(), "");
  totals.run.ending.note_handover();
  EXPECT_EQ(exits_at_restart(), "");
  fold.on(Detail{.event = kSharedLog});
  summary();
  EXPECT_EQ(exits_at_restart(), "");
  totals.run.ending.note_handover();
  young();
  EXPECT_EQ(exits_at_restart(), "unknown");
}

TEST_F(EndingTest, HistorySetsTheReasonAndOnlyAStatedTime) {
  reading = {.freshness = Freshness::history, .written_by = kEnd};
  summary();
  EXPECT_EQ(totals.run.ending.reason(), ExitReason::clean);
  totals.conclude_run(kEnd);
  start();
  EXPECT_FALSE(totals.time_of(totals.last_exit[ExitReason::clean]));
  fold.on(EndSign{{.time = kEnd - kHour}, EndSign::Kind::summary});
  EXPECT_EQ(totals.last_exit[ExitReason::clean].time, kEnd - kHour);
  EXPECT_EQ(exits(), "");
}

TEST_F(EndingTest, ASideStreamLeavesTheCurrentRunAlone) {
  reading.is_side_stream = true;
  exhaust();
  summary();
  EXPECT_EQ(exits(), "out_of_memory");
  EXPECT_FALSE(totals.run.ending.reason());
  EXPECT_FALSE(totals.run.ending.looks_out_of_memory());
}

}  // namespace
}  // namespace gctail
