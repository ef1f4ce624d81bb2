// The same collections give the same figures in the legacy and the unified format. The lines are written, not recorded.
#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/heap_flow.h"
#include "support/reading.h"

namespace gctail::test {
namespace {

// All sizes are in MiB. The first collection only sets the baseline, since the logs have no banner.
struct HeapFigures {
  std::vector<Bytes> live;  // These are all the values that the live set takes, in order.
  Bytes allocated = 0;
  Bytes promoted = 0;
};

void expect_figures(const HeapFigures& expected, std::initializer_list<std::string_view> logs) {
  for (const std::string_view log : logs) {
    SCOPED_TRACE(log);
    const Reading reading(log);
    EXPECT_EQ(reading.unrecognised(), std::vector<std::string>{});
    HeapFlow flow;
    HeapFigures found;
    for (const Memory& memory : reading.memories()) {
      const auto step = flow.advance(memory);
      if (step.live) found.live.push_back(*step.live / kMiB);
      found.allocated += step.allocated.value_or(0);
      found.promoted += step.promoted.value_or(0);
    }
    EXPECT_EQ(found.live, expected.live);
    EXPECT_EQ(found.allocated, expected.allocated * kMiB);
    EXPECT_EQ(found.promoted, expected.promoted * kMiB);
  }
}

TEST(BothFormats, G1WithMixedCollections) {
  constexpr std::string_view kJdk8 = R"(
0.500: [GC pause (G1 Evacuation Pause) (young) 550M->500M(1024M), 0.0020000 secs]
1.000: [Full GC (System.gc())  500M->200M(1024M), 0.1000000 secs]
2.000: [GC cleanup 800M->800M(1024M), 0.0010000 secs]
3.000: [GC pause (G1 Evacuation Pause) (young) 840M->750M(1024M), 0.0020000 secs]
4.000: [GC pause (G1 Evacuation Pause) (mixed) 800M->230M(1024M), 0.0020000 secs]
5.000: [GC pause (G1 Evacuation Pause) (young) 300M->240M(1024M), 0.0020000 secs])";
  constexpr std::string_view kJdk9 = R"(
[0.500s] GC(0) Pause Young (G1 Evacuation Pause) 550M->500M(1024M) 2.000ms
[1.000s] GC(1) Pause Full (System.gc()) 500M->200M(1024M) 100.000ms
[2.000s] GC(2) Pause Cleanup 800M->800M(1024M) 1.000ms
[3.000s] GC(3) Pause Young (G1 Evacuation Pause) 840M->750M(1024M) 2.000ms
[4.000s] GC(4) Pause Mixed (G1 Evacuation Pause) 800M->230M(1024M) 2.000ms
[5.000s] GC(5) Pause Young (G1 Evacuation Pause) 300M->240M(1024M) 2.000ms)";
  constexpr std::string_view kJdk11 = R"(
[0.500s] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 550M->500M(1024M) 2.000ms
[1.000s] GC(1) Pause Full (System.gc()) 500M->200M(1024M) 100.000ms
[2.000s] GC(2) Pause Cleanup 800M->800M(1024M) 1.000ms
[3.000s] GC(3) Pause Young (Prepare Mixed) (G1 Evacuation Pause) 840M->750M(1024M) 2.000ms
[4.000s] GC(4) Pause Young (Mixed) (G1 Evacuation Pause) 800M->230M(1024M) 2.000ms
[5.000s] GC(5) Pause Young (Normal) (G1 Evacuation Pause) 300M->240M(1024M) 2.000ms)";
  expect_figures({.live = {200, 230}, .allocated = 600 + 40 + 50 + 70}, {kJdk8, kJdk9, kJdk11});
}

TEST(BothFormats, G1WithDetailsAndNoMixedCollection) {
  constexpr std::string_view kLegacy = R"(
1.000: [GC pause (G1 Evacuation Pause) (young) (initial-mark), 0.0020000 secs]
   [Eden: 24.0M(24.0M)->0.0B(20.0M) Survivors: 2.0M->4.0M Heap: 86.0M(128.0M)->70.0M(128.0M)]
2.000: [GC cleanup 80M->50M(128M), 0.0010000 secs]
3.000: [GC pause (G1 Evacuation Pause) (young) (initial-mark), 0.0020000 secs]
   [Eden: 20.0M(20.0M)->0.0B(20.0M) Survivors: 4.0M->3.0M Heap: 60.0M(128.0M)->41.0M(128.0M)]
4.000: [GC pause (G1 Evacuation Pause) (young) 61M->42M(128M), 0.0020000 secs])";
  constexpr std::string_view kUnified = R"(
[1.000s] GC(0)   region size 1024K, 26 young (26624K), 2 survivors (2048K)
[1.000s] GC(0) Old regions: 60->66
[1.000s] GC(0) Pause Young (Concurrent Start) (G1 Evacuation Pause) 86M->70M(128M) 2.000ms
[2.000s] GC(1) Pause Cleanup 80M->50M(128M) 1.000ms
[3.000s] GC(2) Old regions: 36->38
[3.000s] GC(2) Pause Young (Concurrent Start) (G1 Evacuation Pause) 60M->41M(128M) 2.000ms
[4.000s] GC(4) Pause Young (Normal) (G1 Evacuation Pause) 61M->42M(128M) 2.000ms)";
  expect_figures({.live = {50, 41}, .allocated = 10 + 10 + 20, .promoted = 6 + 2}, {kLegacy, kUnified});
}

TEST(BothFormats, Cms) {
  constexpr std::string_view kLegacy = R"(
1.000: [GC (Allocation Failure) 1.000: [ParNew: 16384K->1024K(19456K), 0.0030000 secs] 43008K->31744K(65536K), 0.0030000 secs]
1.100: [GC (CMS Initial Mark) [1 CMS-initial-mark: 30720K(46080K)] 32768K(65536K), 0.0010000 secs]
1.500: [CMS-concurrent-sweep: 0.007/0.007 secs]
2.000: [GC (Allocation Failure) 2.000: [ParNew: 17408K->1024K(19456K), 0.0030000 secs] 27648K->12288K(65536K), 0.0030000 secs])";
  constexpr std::string_view kUnified = R"(
[1.000s] GC(0) ParNew: 16384K->1024K(19456K)
[1.000s] GC(0) CMS: 26624K->30720K(46080K)
[1.000s] GC(0) Pause Young (Allocation Failure) 42M->31M(64M) 3.000ms
[1.100s] GC(1) Pause Initial Mark 32M->32M(64M) 1.000ms
[1.500s] GC(1) Concurrent Sweep 7.000ms
[2.000s] GC(2) ParNew: 17408K->1024K(19456K)
[2.000s] GC(2) CMS: 10240K->11264K(46080K)
[2.000s] GC(2) Pause Young (Allocation Failure) 27M->12M(64M) 3.000ms)";
  expect_figures({.live = {12}, .allocated = 16, .promoted = 4 + 1}, {kLegacy, kUnified});
}

TEST(BothFormats, Shenandoah) {
  constexpr std::string_view kLegacy = R"(
1.000: [Pause Full 50M->20M(64M), 9.000 ms]
2.000: [Pause Init Mark, 0.100 ms]
2.100: [Concurrent cleanup 46M->40M(64M), 0.020 ms]
2.200: [Concurrent evacuation, 1.000 ms]
2.300: [Pause Final Update Refs, 0.400 ms]
2.400: [Concurrent cleanup 51M->25M(64M), 0.300 ms]
3.000: [Pause Init Mark, 0.100 ms]
3.100: [Concurrent cleanup 55M->22M(64M), 0.020 ms]
4.000: [Pause Init Mark, 0.100 ms]
4.100: [Concurrent cleanup 60M->58M(64M), 0.020 ms]
4.200: [Concurrent evacuation, 1.000 ms]
4.300: [Pause Degenerated GC (Evacuation) 63M->30M(64M), 15.000 ms])";
  constexpr std::string_view kUnified = R"(
[1.000s] GC(0) Pause Full 50M->20M(64M) 9.000ms
[2.000s] GC(1) Pause Init Mark 0.100ms
[2.100s] GC(1) Concurrent cleanup 46M->40M(64M) 0.020ms
[2.200s] GC(1) Concurrent evacuation 1.000ms
[2.300s] GC(1) Pause Final Update Refs 0.400ms
[2.400s] GC(1) Concurrent cleanup 51M->25M(64M) 0.300ms
[3.000s] GC(2) Pause Init Mark 0.100ms
[3.100s] GC(2) Concurrent cleanup 55M->22M(64M) 0.020ms
[4.000s] GC(3) Pause Init Mark 0.100ms
[4.100s] GC(3) Concurrent cleanup 60M->58M(64M) 0.020ms
[4.200s] GC(3) Concurrent evacuation 1.000ms
[4.300s] GC(4) Pause Degenerated GC (Evacuation) 63M->30M(64M) 15.000ms)";
  expect_figures({.live = {20, 25, 22, 30}, .allocated = 26 + 11 + 30 + 38 + 5}, {kLegacy, kUnified});
}

TEST(BothFormats, Serial) {
  constexpr std::string_view kLegacy = R"(
1.000: [GC (Allocation Failure) 1.000: [DefNew: 16384K->2048K(19456K), 0.0030000 secs] 36864K->25600K(65536K), 0.0030000 secs]
2.000: [Full GC (System.gc()) 2.000: [Tenured: 23552K->15360K(46080K), 0.0090000 secs] 33792K->15360K(65536K), 0.0090000 secs])";
  constexpr std::string_view kUnified = R"(
[1.000s] GC(0) DefNew: 16384K->2048K(19456K)
[1.000s] GC(0) Tenured: 20480K->23552K(46080K)
[1.000s] GC(0) Pause Young (Allocation Failure) 36M->25M(64M) 3.000ms
[2.000s] GC(1) DefNew: 10240K->0K(19456K)
[2.000s] GC(1) Tenured: 23552K->15360K(46080K)
[2.000s] GC(1) Pause Full (System.gc()) 33M->15M(64M) 9.000ms)";
  expect_figures({.live = {15}, .allocated = 8, .promoted = 3}, {kLegacy, kUnified});
}

TEST(BothFormats, Parallel) {
  constexpr std::string_view kLegacy = R"(
1.000: [GC (Allocation Failure) [PSYoungGen: 16384K->2048K(19456K)] 36864K->25600K(65536K), 0.0030000 secs]
2.000: [Full GC (Ergonomics) [PSYoungGen: 10240K->0K(19456K)] [ParOldGen: 23552K->15360K(46080K)] 33792K->15360K(65536K), 0.0090000 secs])";
  constexpr std::string_view kUnified = R"(
[1.000s] GC(0) PSYoungGen: 16384K->2048K(19456K)
[1.000s] GC(0) ParOldGen: 20480K->23552K(46080K)
[1.000s] GC(0) Pause Young (Allocation Failure) 36M->25M(64M) 3.000ms
[2.000s] GC(1) PSYoungGen: 10240K->0K(19456K)
[2.000s] GC(1) ParOldGen: 23552K->15360K(46080K)
[2.000s] GC(1) Pause Full (Ergonomics) 33M->15M(64M) 9.000ms)";
  expect_figures({.live = {15}, .allocated = 8, .promoted = 3}, {kLegacy, kUnified});
}

}  // namespace
}  // namespace gctail::test
