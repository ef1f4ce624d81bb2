#include "metrics/heap_flow.h"

#include <gtest/gtest.h>

namespace gctail {
namespace {

Memory collection(Scope scope, Bytes before, Bytes after) {
  Memory memory{.scope = scope};
  memory.areas[Area::heap] = {.before = before, .after = after};
  return memory;
}

TEST(HeapFlow, AllocationIsTheGrowthBetweenCollections) {
  HeapFlow flow;
  EXPECT_EQ(flow.advance(collection(Scope::young, 100, 30)).allocated, 0) << "joined mid-run";
  EXPECT_EQ(flow.advance(collection(Scope::young, 110, 40)).allocated, 80);
  EXPECT_EQ(flow.advance(collection(Scope::young, 35, 20)).allocated, 0) << "swept in between";
  flow.start_run();
  EXPECT_EQ(flow.advance(collection(Scope::young, 24, 4)).allocated, 24);
}

TEST(HeapFlow, PromotionIsWhatLeftTheYoungGenerationAndStayed) {
  Memory memory = collection(Scope::young, 100, 45);
  EXPECT_EQ(HeapFlow().advance(memory).promoted, std::nullopt);
  memory.areas[Area::young] = {.before = 70, .after = 5};
  EXPECT_EQ(HeapFlow().advance(memory).promoted, 10);
  memory.areas[Area::old] = {.before = 30, .after = 42};
  EXPECT_EQ(HeapFlow().advance(memory).promoted, 12);
  memory.scope = Scope::whole;
  EXPECT_EQ(HeapFlow().advance(memory).promoted, std::nullopt);
}

TEST(HeapFlow, OnlyACollectionOfTheWholeHeapGivesTheLiveSet) {
  EXPECT_EQ(HeapFlow().advance(collection(Scope::young, 100, 45)).live, std::nullopt);
  EXPECT_EQ(HeapFlow().advance(collection(Scope::partial, 100, 45)).live, std::nullopt);
  EXPECT_EQ(HeapFlow().advance(collection(Scope::whole, 100, 45)).live, 45);
}

TEST(HeapFlow, StatedFiguresWin) {
  Memory memory = collection(Scope::whole, 100, 45);
  memory.allocated = 7;
  memory.live = 20;
  const HeapFlow::Step step = HeapFlow().advance(memory);
  EXPECT_EQ(step.allocated, 7);
  EXPECT_EQ(step.live, 20);
}

}  // namespace
}  // namespace gctail
