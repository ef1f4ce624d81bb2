// Tests which lines are the parser's, and when a pause is running. The lines are written, not recorded.
#include "parsers/legacy/legacy_parser.h"

#include "support/expect.h"

namespace gctail::test {
namespace {

constexpr std::string_view kOthersLines[] = {
    "INFO [main] started in 12 secs",
    "[GC] tuning applied",
    "[GC 1] started",
    "[GC pause watcher] nothing to report",
    "[GC (worker) idle]",
    "[CMSService] page published",
    "[Trainer-1] epoch took [5 secs]",
    "[Unloading] cargo",
    "2026-03-01T10:15:00.123+0100: request served",
    "12.500: cache 900K->300K",
    "[0.041s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(256M) 3.120ms",
    "GC(0) Pause Full (System.gc()) 24M->4M(256M) 3.120ms",
    "[0.041s][info][gc] Using G1",
    "[memory ] 3.100-3.200: GC 900K->300K (2000K), 12.000 ms",
    "<GC(3): freed 1000 bytes, 50% free (1000/2000), in 12 ms>",
    R"(<exclusive-start id="3" timestamp="2026-03-01T10:15:00.123" intervalms="12.000">)",
};

struct Count final : SinkFor<Count> {
  template <class Event>
  void handle(const Event& /*event*/) {
    ++events;
  }
  void handle(const Pause& /*pause*/) { ++pauses; }

  int events = 0;
  int pauses = 0;
};

TEST(LegacyParser, OtherTextIsForeignAndChangesNothing) {
  for (const std::string_view line : kOthersLines) {
    SCOPED_TRACE(line);
    EXPECT_FALSE(legacy::LegacyParser::claims(line));
    Count count;
    legacy::LegacyParser parser;
    parser.parse("[GC 900K->300K(2000K), 0.0120000 secs]", count);
    const int events = count.events;
    EXPECT_EQ(parser.parse(line, count), Outcome::foreign);
    EXPECT_EQ(count.events, events);
    EXPECT_FALSE(parser.in_pause({}));
    parser.parse("[GC (Allocation Failure) ", count);
    EXPECT_EQ(parser.parse(line, count), Outcome::foreign);
    parser.parse(" 900K->300K(2000K), 0.0120000 secs]", count);
    EXPECT_EQ(count.pauses, 2);
  }
}

TEST(LegacyParser, AnotherFormatTakesOverEvenWithinARecord) {
  const Reading reading("1.000: [GC 1.000: [ParNew\n[0.041s][info][gc] Using G1");
  EXPECT_EQ(reading.format(), Format::unified);
  EXPECT_FALSE(reading.in_pause());
  expect_events("[0.041s][info][gc] Using G1\n1.000: [GC 900K->300K(2000K), 0.0120000 secs]",
                "jvm_start\njvm_start\npause duration=0.012");
}

TEST(LegacyParser, ARecordMayFollowUnfinishedOutput) {
  expect_events(R"(
1.000: [GC 900K->300K(2000K), 0.0120000 secs]
[Stage 3:=====>  (4 + 2) / 8]2.000: [GC (Allocation Failure) loading
still loading[PSYoungGen: 400K->40K(500K)] 900K->600K(2000K), 0.0130000 secs])",
                "pause duration=0.012\npause uptime=2 duration=0.013");
}

TEST(LegacyParser, WhatLooksLikeAnEventAndIsNotUnderstoodIsReported) {
  for (const std::string_view line : {
           "2.000: [Novel GC 900K->300K(2000K), 0.0120000 secs]",
           "2.000: [GC concurrent-novel-end, 0.0120000 secs]",
           "2.000: [CMS-concurrent-novel: 0.100/0.200 secs]",
           "2.000: [Pause Novel, 0.400 ms]",
           "2.000: Total time for which application threads were stopped: soon",
           ", 0.0120000 secs]",
       }) {
    Reading reading("1.000: [GC 900K->300K(2000K), 0.0120000 secs]");
    EXPECT_EQ(reading.feed_line(line), Outcome::unrecognised) << line;
    EXPECT_EQ(reading.pauses().size(), 1U) << line;
  }
}

TEST(LegacyParser, AnUnfinishedHeadIsAPauseInProgress) {
  const struct {
    std::string_view line;
    bool in_pause;
  } rows[] = {
      {"[GC", true},
      {"2026-03-01T10:15:00.123+0100: 2.000: [GC (Allocation Failure) ", true},
      {"2.000: [Full GC (System.gc()) 2.000: [CMS", true},
      {"2.000: [GC pause (G1 Evacuation Pause) (young)", true},
      {"2.000: [GC remark ", true},
      {"2.000: [Pause Full", true},
      {"2.000: [GC 900K->300K(2000K), 0.0120000 secs] [Times: user=0.0", false},
      {"2.000: [GC concurrent-mark-start", false},
      {"2.000: [GC conc", false},
      {"2.000: [CMS-concurrent-sweep: 0.1", false},
      {"2.000: [Concurrent marking", false},
      {"2.000: [Preclean SoftReferences", false},
      {"2.000: ", false},
  };
  const Reading fresh;
  const Reading running("1.000: [GC 900K->300K(2000K), 0.0120000 secs]");
  for (const auto& row : rows) {
    EXPECT_EQ(fresh.in_pause(row.line), row.in_pause) << row.line;
    EXPECT_EQ(running.in_pause(row.line), row.in_pause) << row.line;
  }
}

TEST(LegacyParser, APauseRunsOverItsLinesUntilTheJvmShowsThatItHasEnded) {
  Reading reading("1.000: [GC 1.000: [ParNew\nDesired survivor size 4096 bytes, new threshold 2 (max 15)");
  EXPECT_TRUE(reading.in_pause());
  EXPECT_TRUE(reading.in_pause(": 400K->40K(500K), 0.0100000 secs]"));
  EXPECT_FALSE(reading.in_pause(": 400K->40K(500K), 0.0100000 secs] 900K->600K(2000K), 0.0120000 secs]"));
  reading.feed("1.500: Total time for which application threads were stopped: 0.0130000 seconds");
  EXPECT_FALSE(reading.in_pause());
}

TEST(LegacyParser, RepeatedTokensNeitherGrowTheStateNorHideTheNextPause) {
  for (const std::string_view token :
       {"[", "(", "<", "1", "1.111", "1K(", ", 1", "[GC ", "[CMS", "[GC ref-proc[Unloading", "[G1Ergonomics ",
        "[Pause Full (", "[GC concurrent-mark-end", "--", "#1: "}) {
    std::string line = "1.000: [GC ";
    while (line.size() < 20'000) line += token;
    const Reading reading(line + "\n5.000: [Full GC 900K->300K(2000K), 0.5000000 secs]");
    EXPECT_EQ(reading.pauses().size(), 1U) << token;
    EXPECT_FALSE(reading.in_pause()) << token;
  }
}

}  // namespace
}  // namespace gctail::test
