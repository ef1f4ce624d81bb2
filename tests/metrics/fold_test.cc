#include "metrics/fold.h"

#include <gtest/gtest.h>

namespace gctail {
namespace {

constexpr Nanos kNow = 1'800'000'000 * kSecond;

class FoldTest : public testing::Test {
 protected:
  FoldTest() { totals.set_bounds({}, {}); }

  static Pause full_gc(Stamp at, Nanos duration = kSecond) {
    return {.at = at, .kind = PauseKind::full, .duration = duration};
  }
  Optional<Nanos> last_full_gc() const { return totals.time_of(totals.last_full_gc[Trigger::pressure]); }
  Nanos recent_max() const { return totals.longest_pause.since(kNow - 120 * kSecond); }

  Totals totals;
  HeapFlow flow;
  Reading reading{.now = kNow, .written_by = kNow};
  Fold fold{totals, flow, reading};
};

TEST_F(FoldTest, HistorySetsGaugesAndCountsNothing) {
  reading.freshness = Freshness::history;
  Memory memory{.scope = Scope::whole};
  memory.areas[Area::heap] = {.before = 90, .after = 40};
  fold.on(JvmStart{});
  fold.on(full_gc({.time = kNow - kHour}));
  fold.on(memory);
  fold.on(Failure{});
  fold.on(Cpu{.user = 5});
  fold.on(Loss{});
  EXPECT_EQ(totals.pauses[PauseKind::full].count(), 0);
  EXPECT_EQ(totals.full_gcs[Trigger::pressure], 0);
  EXPECT_EQ(totals.failures[FailureType::evacuation], 0);
  EXPECT_EQ(totals.lost[LossReason::rotation_gap], 0);
  EXPECT_EQ(recent_max(), 0);
  EXPECT_EQ(totals.cpu_user, 0) << "the series exists";
  EXPECT_EQ(totals.allocated, 0);
  EXPECT_EQ(totals.run.live, 40);
  EXPECT_EQ(last_full_gc(), kNow - kHour);
}

TEST_F(FoldTest, UndatedHistoryDoesNotDateAFullGc) {
  reading.freshness = Freshness::history;
  fold.on(full_gc({.uptime = 10 * kSecond}));
  EXPECT_EQ(last_full_gc(), std::nullopt);
}

TEST_F(FoldTest, ALiveLineIsRecentWhateverItsDate) {
  fold.on(full_gc({.time = kNow - 9 * kHour}));
  EXPECT_EQ(recent_max(), kSecond);
}

TEST_F(FoldTest, AnOldBacklogIsCountedAndIsNotRecent) {
  reading.freshness = Freshness::backlog;
  fold.on(full_gc({.time = kNow - kHour}, 9 * kSecond));
  fold.on(full_gc({.time = kNow - kSecond}, 2 * kSecond));
  EXPECT_EQ(totals.full_gcs[Trigger::pressure], 2);
  EXPECT_EQ(recent_max(), 2 * kSecond);
}

TEST_F(FoldTest, UptimesInABacklogAreDatedFromTheLastWrite) {
  reading.freshness = Freshness::backlog;
  fold.on(full_gc({.uptime = 10 * kSecond}, 9 * kSecond));
  fold.on(Pause{.at = {.uptime = kHour}, .duration = kMillisecond});
  EXPECT_EQ(totals.run.identity.start_time, kNow - kHour);
  EXPECT_EQ(last_full_gc(), kNow - kHour + 10 * kSecond);
  EXPECT_EQ(recent_max(), kMillisecond);
}

TEST_F(FoldTest, APauseStampedAtItsStartIsDatedAtItsEnd) {
  Pause pause = full_gc({.time = kNow - 30 * kSecond}, 20 * kSecond);
  pause.stamped_at_start = true;
  fold.on(pause);
  EXPECT_EQ(last_full_gc(), kNow - 10 * kSecond);
}

TEST_F(FoldTest, ATimeWithNoZoneYieldsToTheFilesTime) {
  fold.on(full_gc({.time = kNow + 5 * kHour, .zone_unknown = true}));
  EXPECT_EQ(last_full_gc(), kNow);
}

TEST_F(FoldTest, ARestartKeepsCountersAndClearsGauges) {
  fold.on(JvmInfo{.format = Format::unified});
  fold.on(JvmStart{});
  EXPECT_EQ(totals.restarts, 0) << "the first start is no restart";
  fold.on(JvmInfo{.collector = Collector::g1, .heap_max = kGiB});
  fold.on(full_gc({}));
  fold.on(JvmStart{{.time = kNow, .uptime = kSecond}});
  EXPECT_EQ(totals.restarts, 1);
  EXPECT_EQ(totals.full_gcs[Trigger::pressure], 1);
  EXPECT_EQ(totals.run.identity.heap_max, std::nullopt);
  EXPECT_EQ(totals.run.identity.format, Format::unified);
  EXPECT_EQ(totals.run.identity.start_time, kNow - kSecond);
}

TEST_F(FoldTest, SafepointsStayApartFromPauses) {
  fold.on(Safepoint{.for_gc = true, .duration = 50, .reach = 3});
  fold.on(Safepoint{.duration = 20, .reach = 7});
  EXPECT_EQ(totals.gc_safepoint_time, 50);
  EXPECT_EQ(totals.other_safepoint_time, 20);
  EXPECT_EQ(totals.longest_other_safepoint.since(0), 20);
  EXPECT_EQ(totals.longest_reach.since(0), 7);
  EXPECT_EQ(recent_max(), 0);
}

TEST_F(FoldTest, AZgcCycleWithNoPauseShowsThatPausesAreNotLogged) {
  fold.on(JvmInfo{.collector = Collector::zgc});
  EXPECT_TRUE(totals.can_see_pauses());
  fold.on(Concurrent{.ends_cycle = true});
  EXPECT_FALSE(totals.can_see_pauses());
  fold.on(Pause{.kind = PauseKind::cycle, .from_safepoint = true});
  EXPECT_TRUE(totals.can_see_pauses());
}

TEST_F(FoldTest, GcSafepointsWithNoPauseShowThatPausesAreNotLogged) {
  fold.on(Safepoint{.for_gc = true});
  EXPECT_TRUE(totals.can_see_pauses());
  fold.on(Safepoint{.for_gc = true});
  fold.on(Safepoint{.for_gc = true});
  EXPECT_FALSE(totals.can_see_pauses());
}

TEST_F(FoldTest, AnAgeTableReplacesTheLastOne) {
  fold.on(Age{.age = 2, .bytes = 100});
  fold.on(Tenuring{.threshold = 1});
  fold.on(Age{.age = 1, .bytes = 7});
  fold.on(Age{.age = 9999, .bytes = 7});
  EXPECT_EQ(totals.run.bytes_by_age, (std::array<Bytes, gctail::Run::kMaxAge>{7}));
}

}  // namespace
}  // namespace gctail
