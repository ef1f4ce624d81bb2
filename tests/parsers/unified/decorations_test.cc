#include "parsers/unified/decorations.h"

#include <gmock/gmock.h>

#include <string>

#include "support/expect.h"

namespace gctail::test {
namespace {

// Checks the stamp of a pause line that has this prefix.
void expect_stamp(Reading& reading, const std::string& prefix, const std::string& stamp) {
  reading.feed(prefix + "GC(7) Pause Remark 9M->9M(32M) 1.500ms");
  const std::vector<std::string> pauses = reading.events("pause");
  ASSERT_FALSE(pauses.empty()) << prefix;
  EXPECT_THAT(pauses.back(), testing::HasSubstr("gc_id=7 " + stamp + "duration=")) << prefix;
}

TEST(Decorations, AnySubsetInAnySequence) {
  const std::string time = "time=2026-03-01T04:45:00.123Z ";
  const std::string fields[] = {"[2026-03-01T10:15:00.123+0530]",
                                "[2026-03-01T04:45:00.123+0000]",
                                "[81.204s]",
                                "[1772340300123ms]",
                                "[81204ms]",
                                "[9000000000000ns]",
                                "[81204000000ns]",
                                "[app-1.example]",
                                "[4711]",
                                "[4713]",
                                "[info ]",
                                "[gc     ]"};
  Reading all;
  std::size_t count = 0;
  for (unsigned subset = 0; subset < 1U << std::size(fields); ++subset) {
    // If it stands alone, the monotonic clock looks like the uptime, and a thread's id like another process's.
    if ((subset & 0x60) == 0x20 || (subset & 0x300) == 0x200) continue;
    std::string prefix;
    for (std::size_t i = 0; i < std::size(fields); ++i) prefix += (subset >> i & 1) != 0 ? fields[i] : "";
    if (subset != 0) prefix += ' ';
    Reading alone;
    expect_stamp(alone, prefix, ((subset & 0x0B) != 0 ? time : "") + ((subset & 0x54) != 0 ? "uptime=81.204 " : ""));
    all.feed(prefix + "GC(7) Pause Remark 9M->9M(32M) 1.500ms");
    ASSERT_EQ(all.pauses().size(), ++count) << prefix;
    EXPECT_EQ(all.pauses().back().at.time, alone.pauses().back().at.time) << prefix;
    EXPECT_EQ(all.pauses().back().at.uptime, alone.pauses().back().at.uptime) << prefix;
  }
  expect_events(all, "no jvm_start");
}

TEST(Decorations, WidthAndLocaleChangeWithinALog) {
  Reading reading;
  expect_stamp(reading, "[9.998s][info][gc] ", "uptime=9.998 ");
  expect_stamp(reading, "[9.999s][info][gc] ", "uptime=9.999 ");
  expect_stamp(reading, "[10.001s][info][gc] ", "uptime=10.001 ");
  expect_stamp(reading, "[10,002s][info   ][gc          ] ", "uptime=10.002 ");
  expect_stamp(reading, "[10\u066B003s][info][gc] ", "uptime=10.003 ");
  expect_stamp(reading, "[10.004s  ][12 ][345  ] ", "uptime=10.004 ");
}

TEST(Decorations, AHeadKeepsItsLayoutOnlyIfNothingButDigitsChange) {
  const std::string first = "[2026-03-01T10:15:00.123+0100][81.204s][host-1][info][gc] GC(7) Pause Remark";
  const std::size_t head_size = first.find("[info]");
  for (std::size_t at = 0; at < first.size(); ++at) {
    for (int byte = 0; byte < 256; ++byte) {
      unified::DecorationReader reader;
      unified::Decorations decorations;
      ASSERT_TRUE(reader.read(first, decorations));
      std::string next = first;
      next[at] = static_cast<char>(byte);
      const bool fits = at >= head_size || next == first || (is_digit(first[at]) && is_digit(next[at]));
      ASSERT_EQ(reader.fits_layout(next), fits) << at << ' ' << byte;
    }
  }
}

TEST(Decorations, EachPartOfTheTimeIsReadAnew) {
  Reading reading;
  expect_stamp(reading, "[2026-03-29T01:59:58.100+0100] ", "time=2026-03-29T00:59:58.100Z ");
  expect_stamp(reading, "[2026-03-29T01:59:59.200+0100] ", "time=2026-03-29T00:59:59.200Z ");
  expect_stamp(reading, "[2026-03-29T01:59:59.200+0200] ", "time=2026-03-28T23:59:59.200Z ");
  expect_stamp(reading, "[2026-03-29T01:59:59.200-0200] ", "time=2026-03-29T03:59:59.200Z ");
  expect_stamp(reading, "[2027-03-29T01:59:59.200-0200] ", "time=2027-03-29T03:59:59.200Z ");
  expect_stamp(reading, "[2027-13-29T01:59:59.200-0200] ", "");
  expect_stamp(reading, "[2027-13-29T01:59:59.300-0200] ", "");
}

TEST(Decorations, TheBannerShowsThatLoneNanosAreTheMachinesClock) {
  expect_cases({
      {"[9000000000000ns] Using G1\n[9001000000000ns] GC(0) Pause Remark 9M->9M(32M) 1.5ms",
       "jvm_start !uptime\npause !uptime"},
      {"[4000000ns] Using G1\n[90000000000ns] GC(0) Pause Remark 9M->9M(32M) 1.5ms", "pause uptime=90"},
  });
}

}  // namespace
}  // namespace gctail::test
