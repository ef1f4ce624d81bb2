#include "base/cursor.h"

#include <gtest/gtest.h>

#include "parsers/calendar.h"

namespace gctail {
namespace {

TEST(Cursor, ReadsDurationsInAnyLocale) {
  EXPECT_EQ(Cursor("2.842ms").duration(), 2'842'000);
  EXPECT_EQ(Cursor("2,842ms").duration(), 2'842'000);
  EXPECT_EQ(Cursor("2\u066B842ms").duration(), 2'842'000);
  EXPECT_EQ(Cursor("0.00588343 secs").duration(), 5'883'430);
  EXPECT_EQ(Cursor("117 us").duration(), 117'000);
}

TEST(Cursor, LeavesACommaThatSeparates) {
  Cursor cursor("0,01, real");
  EXPECT_EQ(cursor.decimal(kSecond), 10 * kMillisecond);
  EXPECT_EQ(cursor.rest(), ", real");
}

TEST(Cursor, ReadsSizes) {
  EXPECT_EQ(Cursor("0.0B").size(), 0);
  EXPECT_EQ(Cursor("65536KB").size(), 64 * kMiB);
  EXPECT_EQ(Cursor("12,5G").size(), 12 * kGiB + 512 * kMiB);
  EXPECT_EQ(Cursor("1.5T").size(), 1536 * kGiB);
}

TEST(Cursor, StaysWhereAReadFails) {
  Cursor cursor("12.5 apples");
  EXPECT_FALSE(cursor.size());
  EXPECT_FALSE(cursor.duration());
  EXPECT_EQ(cursor.rest(), "12.5 apples");
}

TEST(Cursor, RefusesWhatWouldOverflow) {
  EXPECT_FALSE(Cursor("99999999999999999999").integer());
  EXPECT_FALSE(Cursor("99999999999s").duration());
  EXPECT_FALSE(Cursor("99999999999G").size());
}

TEST(Calendar, AppliesTheZone) {
  for (const char* text :
       {"2026-12-25T16:15:59.289+0530", "2026-12-25T10:45:59.289Z", "2026-12-25T05:45:59.289-05:00"}) {
    Cursor cursor(text);
    const auto read = read_iso_time(cursor);
    ASSERT_TRUE(read) << text;
    EXPECT_EQ(read->time, 1'798'195'559'289 * kMillisecond);
    EXPECT_TRUE(read->has_zone);
    EXPECT_TRUE(cursor.done());
  }
}

TEST(Calendar, RefusesDatesThatDoNotExist) {
  for (const char* text : {"2026-02-30T10:00:00", "2026-12-25T25:00:00", "9999-01-01T00:00:00", "2026-12-25T10:00"}) {
    Cursor cursor(text);
    EXPECT_FALSE(read_iso_time(cursor)) << text;
  }
}

TEST(Calendar, TheLastTimeChangesNoLaterOne) {
  IsoTimeReader reader;
  for (const char* text :
       {"2026-03-01T10:15:00.123+0100]", "2026-03-01T10:15:59.999+0100]", "2026-03-01T10:15:60.000+0100]",
        "2026-03-01T10:15:61.000+0100]", "2026-03-01T10:15:59.999-0100]", "2026-03-01T10:15:5x.999-0100]",
        "2026-03-01T10:15:02,500-0100]", "2026-03-01T10:15:02,501-0100", "2026-03-01T10:15:02,502-01",
        "2026-03-01T10:16:02,500-0100]", "2026-03-01T10:16:03,000: 12.5"}) {
    Cursor cached(text);
    Cursor plain(text);
    IsoTime time;
    const auto expected = read_iso_time(plain);
    ASSERT_EQ(reader.read(cached, time), expected.has_value()) << text;
    EXPECT_EQ(time.time, expected.value_or(IsoTime{}).time) << text;
    EXPECT_EQ(time.has_zone, expected.value_or(IsoTime{}).has_zone) << text;
    EXPECT_EQ(cached.rest(), plain.rest()) << text;
  }
}

TEST(Cursor, SkipsPaddingOfAnyWidth) {
  for (std::size_t width = 0; width < 20; ++width) {
    for (const char* rest : {"", "7", "a word and more"}) {
      const std::string text = std::string(width, ' ') + '\t' + rest;
      Cursor cursor(text);
      cursor.skip_padding();
      EXPECT_EQ(cursor.rest(), rest) << width;
    }
  }
}

TEST(Cursor, UntilStopsAtTheFirstMatchAtAnyDistance) {
  for (std::size_t distance = 0; distance < 20; ++distance) {
    const std::string text = std::string(distance, '\xDD') + "]]\\";
    Cursor cursor(text);
    EXPECT_FALSE(cursor.until('['));
    EXPECT_EQ(cursor.until(']'), text.substr(0, distance));
    EXPECT_EQ(cursor.left(), 2U);
  }
}

}  // namespace
}  // namespace gctail
