#include "parsers/form.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace gctail {
namespace {

TEST(Form, GivesEachKindOfFigureInItsUnit) {
  Cursor cursor("7 of 12345678K, 96M:  3:    81920 took 12.0040314 secs, 4.211ms, 1.5 each, and more");
  EXPECT_EQ(match<"{} of {}K, {}M:{_}: {_8} took {s.7} secs, {ms.3}ms, {n.1} each">(cursor),
            std::tuple(true, 7, 12'345'678 * kKiB, 96 * kMiB, 3, 81'920, 12'004'031'400, 4'211'000, 1'500));
  EXPECT_EQ(cursor.rest(), ", and more");
}

TEST(Form, LeavesAnyOtherFormToTheCursor) {
  for (const char* text : {"123456789K, 0.50s", "K, 0.50s", "1M, 0.50s", "1K, 0,50s", "1K, 0.5s", "1K, 0.500s",
                           "1K, .50s", "1K, 123456789.50s", "1K, 0.50", ""}) {
    Cursor cursor(text);
    EXPECT_FALSE(std::get<bool>(match<"{}K, {s.2}s">(cursor))) << text;
    EXPECT_EQ(cursor.rest(), text);
  }
}

TEST(Form, AColumnIsSpacesAndThenDigits) {
  for (const char* text : {"        ]", "  12 345]", "12345   ]", "      1]", "   12345678]", "\t1234567]"}) {
    Cursor cursor(text);
    EXPECT_FALSE(std::get<bool>(match<"{_8}]">(cursor))) << text;
  }
}

// Each text has a buffer of its exact size, so that the sanitizer sees a read past its end.
TEST(Form, WhateverItReadsInADamagedOrCutTextTheCursorReadsToo) {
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
  // Any digit in each of the 19 places of one, and the one right byte in each other place.
  EXPECT_EQ(found_count, 19 * 10 + 18);
}

}  // namespace
}  // namespace gctail
