// Tests headers, restarts and rotation. The lines are written, not recorded.
#include "support/expect.h"

namespace gctail::test {
namespace {

constexpr std::string_view kHeader = R"(
OpenJDK 64-Bit Server VM (25.402-b06) for linux-amd64 JRE (Vendor 8.76) (1.8.0_402-b06), built on Jan  9 2024 by "x" with gcc
Memory: 4k page, physical 8000000k(4000000k free), swap 0k(0k free)
CommandLine flags: -XX:InitialHeapSize=1048576 -XX:MaxHeapSize=2097152 -XX:OnError=hunter2 -XX:+UseConcMarkSweepGC -XX:+UseParNewGC
)";

std::string bare_young(std::string_view stamp) {
  return std::string(stamp) + "[GC 900K->300K(2000K), 0.0120000 secs]\n";
}

TEST(LegacyRun, TheHeaderGivesFactsAndNoFlags) {
  const Reading reading(kHeader);
  expect_events(reading, R"(
jvm_start uptime=0
jvm_info format=legacy
jvm_info version=1.8.0_402-b06
jvm_info collector=cms heap_max=2M heap_initial=1M)");
  EXPECT_EQ(reading.json().find("hunter2"), std::string::npos);
}

TEST(LegacyRun, EachRunStartsOnce) {
  const std::string header(kHeader);
  const std::string first = header + bare_young("100.000: ");
  const struct {
    std::string then;
    std::size_t starts;
  } rows[] = {
      {header + bare_young("0.500: "), 2},
      {bare_young("0.500: "), 2},
      {"0.200: Total time for which application threads were stopped: 0.0001000 seconds\n" + bare_young("0.500: "), 2},
      {bare_young("99.990: "), 1},
      {"2026-03-01 10:15:00 GC log file created gc.log.1" + header + bare_young("101.000: "), 1},
      {"File  gc.log rotated at 2026-03-01 10:15:00" + header + bare_young("101.000: "), 1},
      {bare_young("2026-03-01T10:15:00.000+0000: 101.000: ") + bare_young("2026-03-01T09:15:00.000+0000: 102.000: "),
       1},
      {"3.000: ThreadDump  [ 20 0 0 ]  [ 0 0 0 0 2 ]  0\n" + bare_young("101.000: "), 1},
  };
  for (const auto& row : rows) EXPECT_EQ(Reading(first + row.then).events("jvm_start").size(), row.starts) << row.then;
}

TEST(LegacyRun, RecordsShowTheCollector) {
  const struct {
    std::string_view log;
    std::string_view last_info;
  } rows[] = {
      {"[GC 900K->300K(2000K), 0.0120000 secs]", "format=legacy"},
      {"[GC 900K(2000K), 0.0120000 secs]", "collector=cms"},
      {"[GC [DefNew", "collector=serial"},
      {"[GC [ParNew", "collector=cms"},
      {"[GC [ParNew: 9K->9K(9K), 0.0100000 secs][Tenured", "collector=serial"},
      {"[GC [DefNew: 9K->9K(9K), 0.0100000 secs][CMS", "collector=cms"},
      {"[Full GC (Ergonomics) ", "collector=parallel"},
      {"[GC pause (young)", "collector=g1"},
      {"[Inc GC", "collector=train"},
      {"[Pause Init Mark, start]", "collector=shenandoah"},
  };
  for (const auto& row : rows) {
    const std::vector<std::string> infos = Reading(row.log).events("jvm_info");
    EXPECT_EQ(infos.empty() ? "" : infos.back(), "jvm_info " + std::string(row.last_info)) << row.log;
  }
}

TEST(LegacyRun, IdsMissingAcrossASeamAreLost) {
  Reading reading;
  reading.feed(bare_young("1.000: #7: ")).cross(Seam::rotation).feed(bare_young("2.000: #8: "));
  reading.cross(Seam::rotation).feed(bare_young("9.000: #14: "));
  expect_events(reading.flush(), "loss reason=rotation_gap count=5");
}

}  // namespace
}  // namespace gctail::test
