#include "parsers/collectors/serial.h"

#include <gtest/gtest.h>

namespace gctail {
namespace {

TEST(SerialFigures, TheOldGenerationGrewByThePromotionBeforeItsOwnCollection) {
  Memory memory;
  memory.areas[Area::young] = {20, 2};
  memory.areas[Area::old] = {95, 40};
  memory.areas[Area::heap] = {100, 40};
  join_collections_in_turn(memory);
  EXPECT_EQ(memory.promoted, 15);
  EXPECT_EQ(memory.areas[Area::old].before, 80);
  EXPECT_EQ(memory.areas[Area::young].after, 0);
}

}  // namespace
}  // namespace gctail
