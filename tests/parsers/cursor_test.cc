#include "parsers/cursor.h"

#include <gtest/gtest.h>

#include "parsers/calendar.h"
#include "parsers/fixed_decimal.h"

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

TEST(FixedDecimal, TheQuickDurationAgreesWithTheGeneralOne) {
  for (const char* text : {"0.01s,", "0,01s", "0.010s", "12s", "0.01 secs", "0.01secs]", "0.01ms", "0.01", "x", ""}) {
    Cursor quick(text);
    Cursor general(text);
    Nanos value = 0;
    const bool found = read_duration<2, kSecond>(quick, value);
    EXPECT_EQ(found ? std::optional(value) : std::nullopt, general.duration()) << text;
    EXPECT_EQ(quick.rest(), general.rest()) << text;
  }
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
