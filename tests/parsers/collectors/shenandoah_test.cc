#include "parsers/collectors/shenandoah.h"

#include <gtest/gtest.h>

#include <vector>

namespace gctail {
namespace {

struct CycleRecorder final : SinkFor<CycleRecorder> {
  void handle(const Memory& memory) { memories.push_back(memory); }
  void handle(const Concurrent& work) { cycles += work.ends_cycle ? 1 : 0; }
  void handle(const auto& /*event*/) {}

  std::vector<Memory> memories;
  int cycles = 0;
};

TEST(ShenandoahFigures, TwoCleanupsGiveOneEvent) {
  Shenandoah state;
  CycleRecorder seen;
  state.start_with_empty_heap();
  state.clean_up({}, {46, 40}, seen);
  state.cycle.refs_updated = true;
  state.clean_up({}, {51, 35}, seen);
  state.begin_cycle({}, {}, seen);
  ASSERT_EQ(seen.memories.size(), 1);
  EXPECT_EQ(seen.memories[0].live, 35);
  EXPECT_EQ(seen.memories[0].allocated, 46 + 11);
  EXPECT_EQ(seen.cycles, 1);
}

TEST(ShenandoahFigures, OneCleanupEndsOnlyACycleThatNeededNoMore) {
  Shenandoah state;
  CycleRecorder seen;
  state.clean_up({}, {46, 10}, seen);
  state.begin_cycle({}, {}, seen);
  state.clean_up({}, {60, 58}, seen);
  state.cycle.needs_more = true;
  state.begin_cycle({}, {}, seen);
  ASSERT_EQ(seen.memories.size(), 2);
  EXPECT_EQ(seen.memories[0].live, 10);
  EXPECT_FALSE(seen.memories[1].live);
  EXPECT_EQ(seen.memories[1].allocated, 50);
  EXPECT_EQ(seen.cycles, 1);
}

TEST(ShenandoahFigures, AYoungCollectionGivesTheLiveSetOnlyAfterOldMarkingOrIfItIsLower) {
  Shenandoah state;
  CycleRecorder seen;
  const auto live_after = [&](Bytes after) {
    Memory memory{.scope = Scope::whole};
    memory.areas[Area::heap] = {60, after};
    state.complete({.kind = PauseKind::full, .generation = Generation::young}, memory);
    return memory.live;
  };
  EXPECT_FALSE(live_after(50));
  state.clean_up_old({}, {52, 52}, seen);
  EXPECT_EQ(live_after(40), 40);
  EXPECT_EQ(live_after(30), 30);
  EXPECT_FALSE(live_after(35));
  state.cycle.upgraded = true;
  EXPECT_EQ(live_after(36), 36);
}

}  // namespace
}  // namespace gctail
