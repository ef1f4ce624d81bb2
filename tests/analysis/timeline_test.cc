#include "analysis/timeline.h"

#include <gtest/gtest.h>

#include "analysis/history.h"

namespace gctail {
namespace {

constexpr Nanos kEpoch = 1'800'000'000 * kSecond;

void add_pause(History& history, Stamp at, Nanos duration = kMillisecond) {
  history.add(Pause{.at = at, .duration = duration}, {});
}

TEST(Timeline, MergingKeepsSumsAndPeaks) {
  History history(Timeline::Extent::whole);
  history.add(JvmStart{});
  for (Nanos i = 1; i <= 50'000; ++i) add_pause(history, {.uptime = i * 10 * kSecond}, i == 777 ? kSecond : 1000);
  const Timeline& timeline = history.timeline();
  EXPECT_GE(timeline.slots().size(), 240);
  EXPECT_LE(timeline.slots().size(), 480);
  EXPECT_EQ(timeline.running_time(), 500'000 * kSecond);
  EXPECT_EQ(merged(timeline.slots()).pause_time, kSecond + Nanos{49'999} * 1000);
  EXPECT_EQ(timeline.slots()[7770 * kSecond / timeline.slot_width()].longest_pause[PauseKind::young], kSecond);
  EXPECT_EQ(timeline.occurrences(Sign::pause).count, 50'000);
  EXPECT_EQ(timeline.occurrences(Sign::pause).longest_at, 7770 * kSecond);
}

TEST(Timeline, TheRangeOfTheHeapIsExactWithinASlot) {
  History history(Timeline::Extent::whole);
  for (const Bytes after : {20, 90, 0, 40}) {
    Memory memory{.at = {.uptime = kSecond}, .scope = Scope::young};
    memory.areas[Area::heap].after = after;
    history.add(memory, {}, {});
  }
  const SizeRange level = history.timeline().range(Gauge::after_gc).value();
  EXPECT_EQ(std::tuple(level.least, level.most, level.last), std::tuple(0, 90, 40));
  EXPECT_FALSE(history.timeline().range(Gauge::live));
}

TEST(Timeline, ARecentOneForgetsAfterAboutAnHour) {
  History history(Timeline::Extent::recent);
  const Timeline& timeline = history.timeline();
  add_pause(history, {.uptime = 10 * kSecond}, 3 * kSecond);
  for (Nanos now = 20 * kSecond; now < 5 * kHour; now += 10 * kSecond) {
    add_pause(history, {.uptime = now});
    const Occurrences pauses = timeline.occurrences(Sign::pause);
    ASSERT_EQ(merged(timeline.slots()).pause_time, pauses.time);
    ASSERT_EQ(timeline.occurrences(Sign::long_pause).count, now < 64 * kMinute + 7 * kSecond ? 1 : 0);
    ASSERT_LE(timeline.running_time(), 64 * kMinute);
    ASSERT_GE(timeline.running_time(), std::min(48 * kMinute, now - 7 * kSecond));
  }
}

TEST(Timeline, ARecentOneFitsItsBudget) {
  constexpr std::size_t kQuarter =
      static_cast<std::size_t>(Sign::count) * sizeof(Occurrences) + 2 * sizeof(std::optional<SizeRange>);
  EXPECT_LE(sizeof(History) + 80 * sizeof(TimeSlot) + 4 * kQuarter, 16'000);
}

TEST(Timeline, ARecentOneStartsAgainWithTheJvmOrAfterAWildStamp) {
  History history(Timeline::Extent::recent);
  add_pause(history, {.time = kEpoch});
  add_pause(history, {.time = kEpoch + 9000 * kHour});
  add_pause(history, {.time = kEpoch + kSecond});
  add_pause(history, {.time = kEpoch + 2 * kSecond});
  EXPECT_EQ(history.timeline().occurrences(Sign::pause).count, 2);
  history.add(JvmStart{});
  EXPECT_TRUE(history.timeline().empty());
}

struct ClockCase {
  const char* name;
  std::vector<std::vector<Stamp>> runs;  // The first stamp of each is the JVM's start.
  TimeBasis clock;
  Optional<Nanos> running_time;
};

TEST(Timeline, RunningTimeComesFromWhicheverStampsThereAre) {
  const auto wall = [](Nanos seconds) { return Stamp{.time = kEpoch + seconds * kSecond}; };
  const auto up = [](Nanos seconds) { return Stamp{.uptime = seconds * kSecond}; };
  const auto both = [](Nanos at, Nanos age) { return Stamp{.time = kEpoch + at * kSecond, .uptime = age * kSecond}; };
  const ClockCase cases[] = {
      {"wall time", {{wall(0), wall(5), wall(9)}}, TimeBasis::wall, 9 * kSecond},
      {"uptime", {{up(0), up(5), up(9)}}, TimeBasis::uptime, 9 * kSecond},
      {"no stamps", {{{}, {}, {}}}, TimeBasis::none, std::nullopt},
      {"the wall clock steps", {{both(0, 0), both(5, 5), both(3609, 9)}}, TimeBasis::wall, 9 * kSecond},
      {"a gap between runs", {{wall(0), wall(9)}, {wall(500), wall(504)}}, TimeBasis::wall, 13 * kSecond},
      {"runs by uptime", {{up(0), up(9)}, {up(0), up(4)}}, TimeBasis::elapsed, 13 * kSecond},
      {"runs out of order", {{wall(500), wall(509)}, {wall(0), wall(4)}}, TimeBasis::elapsed, 13 * kSecond},
      {"the stamps change", {{wall(0), wall(9)}, {up(0), up(4)}}, TimeBasis::elapsed, 13 * kSecond},
      {"the stamps stop", {{up(0), up(9)}, {{}, {}, {}}}, TimeBasis::uptime, std::nullopt},
  };
  for (const ClockCase& row : cases) {
    History history(Timeline::Extent::whole);
    for (const std::vector<Stamp>& run : row.runs) {
      history.add(JvmStart{run.front()});
      for (const Stamp& at : std::span(run).subspan(1)) add_pause(history, at);
    }
    EXPECT_EQ(history.timeline().axis().basis(), row.clock) << row.name;
    EXPECT_EQ(history.timeline().running_time(), row.running_time) << row.name;
  }
}

TEST(Timeline, ALogJoinedLateCoversOnlyWhatItShows) {
  History history(Timeline::Extent::whole);
  history.add(Cpu{});
  add_pause(history, {.uptime = 5000 * kSecond}, kSecond);
  add_pause(history, {.uptime = 5009 * kSecond});
  EXPECT_EQ(history.timeline().running_time(), 10 * kSecond);
}

TEST(Timeline, ExtremeStampsOverflowNothing) {
  for (const auto extent : {Timeline::Extent::whole, Timeline::Extent::recent}) {
    History history(extent);
    for (int run = 0; run < 40; ++run) {
      if (run % 2 == 0) history.add(JvmStart{});
      for (const Stamp& at : {Stamp{.uptime = kMaxQuantity}, Stamp{.time = 15 * kMaxQuantity}, Stamp{.time = 0}}) {
        history.add(Pause{.at = at, .duration = kMaxQuantity, .stamped_at_start = run % 3 == 0}, {});
      }
    }
    EXPECT_EQ(history.timeline().occurrences(Sign::pause).longest, kMaxQuantity);
  }
}

}  // namespace
}  // namespace gctail
