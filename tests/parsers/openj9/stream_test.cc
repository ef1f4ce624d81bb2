// Tests the log as a stream: runs, seams, other output, and lines that are missing.
#include "parsers/openj9/stanzas.h"
#include "support/expect.h"
#include "support/fixtures.h"

namespace gctail::test {
namespace {

std::string scavenge_stop(int id) { return stop_stanza(collection_stanza("scavenge"), id); }

TEST(WrittenLogs, RestoresAndRotationsChangeNothingAndMemoryAddsUp) {
  for (const auto* family : {"openj9", "ibm", "jrockit"}) {
    for (const Fixture& fixture : load_fixtures(family)) {
      SCOPED_TRACE(fixture.name);
      EXPECT_EQ(restore_fault(fixture), "");
      EXPECT_EQ(rotation_fault(fixture), "");
      Reading reading;
      for (const std::string& line : fixture.lines) reading.feed_line(line);
      expect_events(reading.flush(), "jvm_start\nno loss");
      for (const Memory& memory : reading.memories()) EXPECT_EQ(memory_fault(memory, 0), "");
    }
  }
}

TEST(WrittenLogs, JoiningAtAnyLineInventsNoPauseAndNoFullGc) {
  const auto count_full = [](const Reading& reading) {
    return std::ranges::count(reading.pauses(), PauseKind::full, &Pause::kind);
  };
  for (const auto* family : {"openj9", "ibm"}) {
    for (const Fixture& fixture : load_fixtures(family)) {
      std::string tail;
      for (const std::string& line : fixture.lines) tail += line + '\n';
      const Reading whole(tail);
      for (const std::string& line : fixture.lines) {
        const Reading joined(tail.erase(0, line.size() + 1));
        expect_events(joined, "no loss");
        EXPECT_LE(joined.pauses().size(), whole.pauses().size()) << fixture.name << " after " << line;
        EXPECT_LE(count_full(joined), count_full(whole)) << fixture.name << " after " << line;
      }
    }
  }
}

TEST(WrittenLogs, EachFormatTakesOverFromEachOtherWithOneRestart) {
  std::vector<std::string> logs = {"[0.010s][info][gc] Using G1\n",
                                   "1.000: [GC (Allocation Failure)  4096K->1024K(8192K), 0.0020000 secs]\n"};
  for (const auto* family : {"openj9", "ibm", "jrockit"}) {
    for (const Fixture& fixture : load_fixtures(family)) {
      std::string& log = logs.emplace_back();
      for (const std::string& line : fixture.lines) log += line + '\n';
    }
  }
  for (const std::string& first : logs) {
    const Reading before(first);
    for (const std::string& second : logs) {
      const Reading after(second);
      if (before.format() == after.format()) continue;
      const Reading both(first + second);
      EXPECT_EQ(both.pauses().size(), before.pauses().size() + after.pauses().size()) << first << second;
      EXPECT_EQ(both.events("jvm_start").size(), before.events("jvm_start").size() + 1) << first << second;
    }
  }
}

TEST(OpenJ9Stream, ARunBeginsOnceAndBeforeItsFacts) {
  const std::string_view run = R"(
jvm_start
jvm_info format=openj9
jvm_info version=7f3a21c9e_CMPRSS
jvm_info collector=j9_gencon
jvm_info heap_max=8192M)";
  expect_events(initialized_stanza(1), run);
  for (const auto* other : {"[0.010s][info][gc] Using G1\n", "<verbosegc version=\"20110203_AB\">\n<initialized>\n"}) {
    Reading reading(other);
    reading.feed(kVerboseGcRoot).restore().feed(initialized_stanza(1));
    expect_events(reading, "jvm_start\njvm_start time=2026-03-01T10:15:00.000");
  }
}

TEST(OpenJ9Stream, OnlyIdsThatStartAgainAreARestart) {
  const std::string first = initialized_stanza(1) + scavenge_stop(20);
  expect_cases({
      {first + initialized_stanza(22, "30") + scavenge_stop(23), "jvm_start"},  // the next file, or a CRIU restore
      {first + initialized_stanza(1) + scavenge_stop(22), "jvm_start"},
      {first + initialized_stanza(1, "30") + scavenge_stop(2), "jvm_start\njvm_start"},
      {first + initialized_stanza(9, "30") + scavenge_stop(10), "jvm_start\njvm_start"},  // the same snapshot again
      {first + scavenge_stop(2), "jvm_start\njvm_start"},
      {initialized_stanza(500) + scavenge_stop(501), "pause\nno jvm_start"},
  });
}

TEST(OpenJ9Stream, IdsMissingAcrossASeamAreOneLoss) {
  const auto across = [](Seam seam, const std::string& next, std::string_view events) {
    expect_events(Reading(scavenge_stop(20)).cross(seam).feed(next), events);
  };
  across(Seam::rotation, initialized_stanza(22) + scavenge_stop(23), "no loss");
  across(Seam::rotation, initialized_stanza(23) + scavenge_stop(22), "no loss\nno jvm_start");
  across(Seam::rotation, initialized_stanza(1), "no loss");
  across(Seam::rotation, initialized_stanza(60) + scavenge_stop(61), "loss reason=rotation_gap");
  across(Seam::gap, scavenge_stop(60), "loss reason=rotation_gap");
  expect_events(scavenge_stop(20) + scavenge_stop(60), "no loss");
}

TEST(OpenJ9Stream, AStopThatNeverEndsSwallowsNothing) {
  const std::string open = stamped("<exclusive-start id=\"2\" @>") + collection_stanza("global");
  Reading reading(open);
  EXPECT_TRUE(reading.in_pause());
  expect_events(reading.feed(scavenge_stop(20)), "loss reason=unparsed\npause kind=young");
  EXPECT_FALSE(reading.in_pause());
  EXPECT_FALSE(Reading(open).cross(Seam::gap).in_pause());
  EXPECT_FALSE(Reading(open + "</verbosegc>").in_pause());
}

TEST(OpenJ9Stream, ATagMayFollowOtherOutputOnItsLine) {
  expect_events(stamped("<exclusive-start id=\"2\" @>\nloading...<exclusive-end id=\"3\" @ durationms=\"2.000\" />"),
                "pause duration=0.002");
}

TEST(OpenJ9Stream, SortsOtherLines) {
  Reading reading(initialized_stanza(1));
  const std::string before = reading.json();
  EXPECT_EQ(reading.feed_line(R"(<vmarg name="-Dkey=secret" />)"), Outcome::ignored);
  EXPECT_EQ(reading.feed_line(R"(<vmarg name="-Dkey=cut short)"), Outcome::ignored);
  EXPECT_EQ(reading.feed_line(R"(<attribute name="maxHeapSize" value="0x10" />)"), Outcome::ignored);
  EXPECT_EQ(reading.feed_line(R"(<a-new-statistic count="1" />)"), Outcome::foreign);
  EXPECT_EQ(reading.feed_line("<references>"), Outcome::foreign);
  EXPECT_EQ(reading.feed_line("Server started"), Outcome::foreign);
  EXPECT_EQ(reading.feed_line(R"(<exclusive-end id="3" durationms="7.5)"), Outcome::unrecognised);
  EXPECT_EQ(reading.json(), before);
}

TEST(OpenJ9Stream, ApplicationTextSelectsNoFormat) {
  for (const auto* line : {R"(<?xml version="1.0" ?>)", R"(<event id="1" timestamp="2026-03-01T10:15:00">)",
                           "<initialized>", R"(<sys id="1">)", R"(<gc-start type="young">)", "<GC: hello>",
                           "GC 3: done", "[memory ] 12 MB in use", "[INFO ] 1.5: GC 1K->1K (2K), 1.0 ms"}) {
    EXPECT_EQ(Reading(line).format(), Format::unknown) << line;
  }
}

TEST(OpenJ9Stream, ALineWithTwoIdsDoesNoHarm) {
  Reading reading;
  reading.feed(initialized_stanza(1));
  reading.feed_line(R"(<initialized id="1" timestamp="2026-03-01T10:16:00.000"><allocation-taxation id="02.334" />)");
  reading.feed(scavenge_stop(20));
  EXPECT_EQ(reading.pauses().size(), 1);
}

}  // namespace
}  // namespace gctail::test
