#include "parsers/collectors/zgc.h"

#include <gtest/gtest.h>

namespace gctail {
namespace {

TEST(ZgcFigures, TheTablesGiveAllThreeFigures) {
  Zgc zgc;
  zgc.start_with_empty_heap();
  zgc.cycle(false, 1).sizes = {.young_live = 6, .old_live = 20};
  zgc.add_reclaimed(30);
  zgc.add_reclaimed(5);
  zgc.add_promoted(2);
  const Memory memory = zgc.end_cycle({}, {64, 40}, false);
  EXPECT_EQ(memory.live, 26);
  EXPECT_EQ(memory.allocated, 40 + 35);
  EXPECT_EQ(memory.promoted, 2);
}

TEST(ZgcFigures, WithoutTablesOverlappingCyclesCountNoByteTwice) {
  Zgc zgc;
  zgc.start_with_empty_heap();
  zgc.cycle(false, 1);
  zgc.cycle(true, 2);
  EXPECT_EQ(zgc.end_cycle({}, {100, 60}, true).allocated, 100);
  EXPECT_EQ(zgc.end_cycle({}, {90, 65}, false).allocated, 5);
}

TEST(ZgcFigures, WhatAnOldCollectionHasFreedIsNoAllocationWhenItReports) {
  Zgc zgc;
  zgc.end_cycle({}, {140, 100}, true);
  zgc.add_reclaimed(8);
  EXPECT_EQ(zgc.end_cycle({}, {105, 77}, true).allocated, 0);
  zgc.add_reclaimed(30);
  EXPECT_EQ(zgc.end_cycle({}, {100, 77}, false).allocated, 15);
}

}  // namespace
}  // namespace gctail
