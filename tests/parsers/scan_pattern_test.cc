#include "parsers/scan_pattern.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace gctail {
namespace {

TEST(ScanPattern, GivesEachKindOfFigureInItsUnit) {
  Cursor cursor("7 of 12345678K, 96M:  3:    81920 took 12.0040314 secs, 4.211ms, 1.5 each, and more");
  EXPECT_EQ(match<"{} of {}K, {}M:{_}: {_8} took {s.7} secs, {ms.3}ms, {n.1} each">(cursor),
            std::tuple(true, 7, 12'345'678 * kKiB, 96 * kMiB, 3, 81'920, 12'004'031'400, 4'211'000, 1'500));
  EXPECT_EQ(cursor.rest(), ", and more");
}

TEST(ScanPattern, TakesEveryNumberThatTheCursorDoes) {
  for (const std::string number : {"0.50", "0,50", "0\u066B50", "0.5", "0.500", "7", "12.34", "00000000012.34",
                                   "123456789.50", "576460751.99", "0.12345678912"}) {
    const std::string text = "000123456789K, " + number + "s and more";
    Cursor cursor(text);
    EXPECT_EQ(match<"{}K, {s.2}s">(cursor), std::tuple(true, 123'456'789 * kKiB, *Cursor(number).decimal(kSecond)));
    EXPECT_EQ(cursor.rest(), " and more");
  }
}

TEST(ScanPattern, StaysIfTheTextDiffersOrANumberIsTooLarge) {
  for (const char* text : {"K, 0.50s", "1M, 0.50s", "1K, .50s", "1K, 0.50", "562949953421312K, 0.50s",
                           "1K, 576460752.00s", "1K, 99999999999999999999.00s", ""}) {
    Cursor cursor(text);
    EXPECT_FALSE(std::get<bool>(match<"{}K, {s.2}s">(cursor))) << text;
    EXPECT_EQ(cursor.rest(), text);
  }
}

TEST(ScanPattern, AColumnIsSpacesAndThenDigits) {
  for (const char* text : {"        ]", "  12 345]", "12345   ]", "      1]", "   12345678]", "\t1234567]"}) {
    Cursor cursor(text);
    EXPECT_FALSE(std::get<bool>(match<"{_8}]">(cursor))) << text;
  }
}

// Each text has a buffer of its exact size, so that the sanitizer sees a read past its end.
TEST(ScanPattern, WhateverItReadsInADamagedOrCutTextTheCursorReadsToo) {
  const std::string whole = "1850K->190M, 0.0040314 secs] 14.21ms]";
  int found_count = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    for (int byte = -1; byte < 256; ++byte) {
      std::vector<char> text(whole.begin(), byte < 0 ? whole.begin() + static_cast<std::ptrdiff_t>(at) : whole.end());
      if (byte >= 0) text[at] = static_cast<char>(byte);
      Cursor quick(std::string_view(text.data(), text.size()));
      Cursor general = quick;
      const auto [found, before, after, time, other_time] = match<"{}K->{}M, {s.7} secs] {ms.2}ms]">(quick);
      if (!found) continue;
      ++found_count;
      EXPECT_TRUE(general.size() == before && general.eat("->") && general.size() == after && general.eat(", ") &&
                  general.duration() == time && general.eat("] ") && general.duration() == other_time &&
                  general.eat(']') && general.done() && quick.done())
          << at << ' ' << byte;
    }
  }
  // Any digit fits in each of the 19 places of one, and the right byte in each other place. A comma or a digit also
  // fits in place of each of the two dots.
  EXPECT_EQ(found_count, 19 * 10 + 18 + 2 * 11);
}

}  // namespace
}  // namespace gctail
