#include <gmock/gmock.h>

#include "exporters/report/report.h"

namespace gctail::report {
namespace {

std::string shown(std::string_view line) {
  Examples examples;
  examples.add("gc.log", 1, line);
  return examples.lines().at(0).text;
}

TEST(Examples, NeverShowACommandLine) {
  for (const char* line : {"-Dpassword=hunter2", "[gc] GC(1) java -Xmx1g Main hunter2", "CommandLine flags: hunter2",
                           "<vmarg name=\"hunter2\" />", "GC(1) Main --token=hunter2", "<x value=\"-Dk=hunter2\">"}) {
    EXPECT_EQ(shown(line), "(not shown: it may hold a command line)") << line;
  }
}

TEST(Examples, KeepTheDashesOfAnOrdinaryLine) {
  const std::string line = "[2026-03-01T10:15:00.123-0500] GC(1) Pause Odd-Job 4M->2M(8M) -1ms";
  EXPECT_EQ(shown(line), line);
}

TEST(Examples, ArePrintableAndShort) {
  EXPECT_EQ(shown("a\x1b[2Jb"), "a\uFFFD[2Jb");
  EXPECT_EQ(shown(std::string(1000, 'x')), std::string(160, 'x') + "…");
}

TEST(Examples, DifferInMoreThanTheirNumbers) {
  Examples examples;
  std::int64_t number = 0;
  for (const char* line : {"Odd 1ms", "Odd  22ms", "Odder 1ms", "Oddest 1ms", "Late 1ms"}) {
    examples.add("f", ++number, line);
  }
  std::vector<std::int64_t> numbers;
  for (const ExampleLine& line : examples.lines()) numbers.push_back(line.number);
  EXPECT_THAT(numbers, testing::ElementsAre(1, 3, 4));
}

}  // namespace
}  // namespace gctail::report
