#include "base/text.h"

#include <gtest/gtest.h>

namespace gctail {
namespace {

TEST(Text, KeepsValidUnicode) { EXPECT_EQ(printable("naïve 日本 😀"), "naïve 日本 😀"); }

TEST(Text, ReplacesWhatATerminalWouldObeyOrPrometheusRefuse) {
  EXPECT_EQ(printable("a\x1b[2J\n"), "a\uFFFD[2J\uFFFD");
  EXPECT_EQ(printable("\xC2\x9B"), "\uFFFD\uFFFD");
  EXPECT_EQ(printable("\xFFz\xE6\x97"), "\uFFFDz\uFFFD\uFFFD");
  EXPECT_EQ(printable("\xED\xA0\x80"), "\uFFFD\uFFFD\uFFFD");
}

TEST(Text, CutsBetweenCharacters) { EXPECT_EQ(printable("日本語", 4), "日本"); }

TEST(Text, PrintsNanosecondsAsExactSeconds) {
  const std::pair<Nanos, const char*> cases[] = {
      {0, "0"},           {4'211'000, "0.004211"}, {10 * kSecond, "10"},
      {1, "0.000000001"}, {-kSecond / 2, "-0.5"},  {81'204'000'000, "81.204"}};
  for (const auto& [value, text] : cases) {
    std::string out;
    append_billionths(out, value);
    EXPECT_EQ(out, text);
  }
}

TEST(Text, PrintsTimesInUtc) { EXPECT_EQ(iso_time(1'798'195'559'289 * kMillisecond), "2026-12-25T10:45:59.289"); }

}  // namespace
}  // namespace gctail
