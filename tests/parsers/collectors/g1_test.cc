#include "parsers/collectors/g1.h"

#include <gtest/gtest.h>

#include <string_view>

namespace gctail {
namespace {

class G1LiveSet : public testing::Test {
 protected:
  // Each returns the live set that the pause reveals.
  Optional<Bytes> young(Bytes after, std::string_view type = {}) { return pause(PauseKind::young, after, type); }
  Optional<Bytes> mixed(Bytes after) { return pause(PauseKind::mixed, after, {}); }
  Optional<Bytes> cleanup(Bytes after) { return pause(PauseKind::cycle, after, "Cleanup"); }
  Optional<Bytes> pause(PauseKind kind, Bytes after, std::string_view type) {
    Memory memory;
    memory.areas[Area::heap].after = after;
    g1_.complete({.kind = kind, .type = PauseType::find(type)}, memory);
    return memory.live;
  }

 private:
  G1 g1_;
};

TEST_F(G1LiveSet, IsWhatTheLastMixedCollectionLeft) {
  pause(PauseKind::full, 200, {});
  EXPECT_FALSE(cleanup(950));
  EXPECT_FALSE(young(900));
  EXPECT_FALSE(mixed(400));
  EXPECT_FALSE(mixed(210));
  EXPECT_EQ(young(220), 210);
  EXPECT_FALSE(young(230));
}

TEST_F(G1LiveSet, WaitsOneCollectionUnlessTheTypeRulesOutMixedOnes) {
  pause(PauseKind::full, 200, {});
  cleanup(950);
  EXPECT_FALSE(young(300));
  EXPECT_EQ(young(310), 300);
  cleanup(950);
  EXPECT_EQ(young(320, "Normal"), 320);
  EXPECT_FALSE(young(330, "Normal"));
  cleanup(950);
  EXPECT_FALSE(young(900, "Prepare Mixed"));
}

TEST_F(G1LiveSet, HasUpperBoundsUntilItIsKnown) {
  EXPECT_FALSE(young(80));
  EXPECT_FALSE(pause(PauseKind::cycle, 85, "Remark"));
  EXPECT_EQ(cleanup(88), 80);
  EXPECT_EQ(young(78), 78);
  mixed(30);
  EXPECT_EQ(young(35), 30);
  EXPECT_FALSE(cleanup(60));
}

TEST_F(G1LiveSet, AFullCollectionEndsTheCycle) {
  mixed(400);
  pause(PauseKind::full, 200, {});
  EXPECT_FALSE(young(220));
}

}  // namespace
}  // namespace gctail
