#include "parsers/legacy/tokens.h"

#include "parsers/calendar.h"
#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(LegacyTokens, ASizeMayHaveAnyFormThatTheCursorReads) {
  for (const std::string_view text :
       {"7K", "7KB", "123456789012K", "7.3K", "1234.7M", "7,3M", "7.35M", "2.5G", "0.0B"}) {
    const std::string change = std::string(text).append("->").append(text).append(" and more");
    Cursor cursor(change);
    Usage usage;
    ASSERT_TRUE(legacy::read_sizes(cursor, usage)) << text;
    EXPECT_EQ(usage.before, Cursor(text).size()) << text;
    EXPECT_EQ(cursor.rest(), " and more");
  }
}

TEST(LegacyTokens, TheLastDateChangesNoLaterOne) {
  legacy::StampReader reader;
  for (const std::string_view text :
       {"2026-03-01T10:15:00.123+0100: ", "2026-03-01T10:15:59.999+0100: ", "2026-03-01T10:15:59.999+0200: ",
        "2026-03-01T10:16:01.000+0200: ", "2026-03-01T10:16:02,500+0200: ", "2026-03-01T10:16:03.000: 12.5: "}) {
    Cursor cursor(text);
    Cursor plain(text);
    Stamp stamp;
    ASSERT_TRUE(reader.read(cursor, stamp)) << text;
    EXPECT_EQ(stamp.time, read_iso_time(plain)->time) << text;
  }
}

}  // namespace
}  // namespace gctail::test
