#include "tail/find/pattern.h"

#include <algorithm>

#include "tail/find/default_jvm_name.h"
#include "tail/support.h"

namespace gctail::tail {
namespace {

Lines families(const Scratch& scratch, const std::string& pattern) {
  Lines paths;
  for (const Match& match : Pattern(scratch.path(pattern)).expand(100).matches) {
    paths.push_back(match.family_path.substr(scratch.root().size() + 1));
  }
  std::ranges::sort(paths);
  return paths;
}

struct FoldCase {
  std::string pattern;
  Lines files;
  Lines families;
};

void expect_families(const std::vector<FoldCase>& cases) {
  for (const FoldCase& each : cases) {
    const Scratch scratch;
    for (const std::string& name : each.files) scratch.write(name, "");
    EXPECT_EQ(families(scratch, each.pattern), each.families) << each.pattern << " over " << each.files.front();
  }
}

TEST(Pattern, FoldsArchivesIntoOneFamily) {
  expect_families({
      {"gc.log*",
       {"gc.log", "gc.log.0", "gc.log.01", "gc.log.1.gz", "gc.log-20260301", "gc.log-20260228.gz"},
       {"gc.log"}},
      {"gc.log.*", {"gc.log.0", "gc.log.1"}, {"gc.log"}},
      {"*.log", {"gc.log.0", "gc.log.1.current", ".hidden.log"}, {"gc.log"}},
      {"*.current", {"gc.log.0.current", "gc.log.3.current"}, {"gc.log"}},
      {"*", {"0.log", "0.log.20260101-120000", "0.log.20260101-110000.gz", "1.log"}, {"0.log", "1.log"}},
      {"*gc.log*", {"gc.log", "backupgc.log", "backupgc.log.0"}, {"gc.log"}},
      {"{app}.log.*", {"a.log.0", "a.log.1", "b.log.0"}, {"a.log", "b.log"}},
      {"*.log", {"verbosegc.001.log", "verbosegc.002.log"}, {"verbosegc.%seq.log"}},
      {"gc.%pid.%seq.xml", {"gc.7.001.xml", "gc.7.002.xml", "gc.8.001.xml"}, {"gc.7.%seq.xml", "gc.8.%seq.xml"}},
      {"gc-%p-%t.log", {"gc-pid7-2026-12-25_10-44-47.log.0.current", "gc-x.log"}, {"gc-pid7-2026-12-25_10-44-47.log"}},
      {"v.%Y%m%d.%H%M%S.%pid.txt", {"v.20260301.101500.7.txt.001"}, {"v.20260301.101500.7.txt"}},
  });
}

TEST(Pattern, KeepsApartNamesThatOnlyLookLikeArchives) {
  expect_families({
      {"gc.log*", {"gc.log.12345", "gc.log.12345.0", "gc.log.12346"}, {"gc.log.12345", "gc.log.12346"}},
      {"gc.log.%p", {"gc.log.7", "gc.log.7.0", "gc.log.8"}, {"gc.log.7", "gc.log.8"}},
      {"gc.{id}", {"gc.1", "gc.2", "gc.2.0"}, {"gc.1", "gc.2"}},
      {"gc-?.log", {"gc-1.log", "gc-2.log", "gc-10.log"}, {"gc-1.log", "gc-2.log"}},
      {"gc-[!1].log", {"gc-1.log", "gc-2.log"}, {"gc-2.log"}},
      {"gc*",
       {"gc-rm.log-202612251030", "gc-rm.log-202612251031"},
       {"gc-rm.log-202612251030", "gc-rm.log-202612251031"}},
      {"gc*", {"gc-10.0.0.1", "gc-10.0.0.1.0", "gc-10.0.0.2"}, {"gc-10.0.0.1", "gc-10.0.0.2"}},
      {"\\[a]*", {"[a].log", "a.log"}, {"[a].log"}},
      {"*a*a*a*a*a*a*a*a*a*a*b", {std::string(200, 'a')}, {}},
  });
}

TEST(Pattern, LiteralNamesItsFamilyWhetherOrNotItExists) {
  for (const auto& [text, family] :
       std::vector<std::pair<std::string, std::string>>{{"/none/gc.log", "/none/gc.log"},
                                                        {"none//gc.log.3.current", "none/gc.log"},
                                                        {"/none/gc.log.7", "/none/gc.log.7"},
                                                        {"/none/100%/v.#.log", "/none/100%/v.#.log"},
                                                        {"/none/a\\*", "/none/a*"}}) {
    ASSERT_TRUE(Pattern(text).is_literal()) << text;
    EXPECT_EQ(Pattern(text).literal().family_path, family);
  }
  for (const char* text : {"*.log", "/a/{b}/c", "gc-%p.log", "%hn/gc.log"}) EXPECT_FALSE(Pattern(text).is_literal());
}

TEST(Pattern, CapturesLabelsAndSaysWhereToWatch) {
  const Scratch scratch;
  const Pattern pattern(scratch.path("pods/{namespace}_{pod}_*/{container}/*.log"));
  EXPECT_EQ(pattern.expand(9).watch_dirs, Lines{scratch.root()});
  scratch.make_directory("pods/shop_cart-1_a_b/app");
  scratch.write("pods/shop_cart-1_a_b/app/0.log", "");
  const auto expansion = pattern.expand(9);
  ASSERT_EQ(expansion.matches.size(), 1U);
  using Captures = std::map<std::string, std::string>;
  EXPECT_EQ(expansion.matches[0].captures, (Captures{{"namespace", "shop"}, {"pod", "cart-1"}, {"container", "app"}}));
  EXPECT_EQ(expansion.watch_dirs, (Lines{scratch.path("pods"), scratch.path("pods/shop_cart-1_a_b"),
                                         scratch.path("pods/shop_cart-1_a_b/app")}));
}

TEST(Pattern, ReturnsAFamilyOnceWhateverLinksLeadToIt) {
  const Scratch scratch;
  scratch.make_directory("v5");
  scratch.write("v5/gc-77.log", "");
  scratch.link("gc-77.log", "v5/gc.log");
  scratch.link("v5", "current");
  EXPECT_EQ(families(scratch, "*/gc*.log"), Lines{"v5/gc-77.log"});
}

TEST(Pattern, MatchesOnlyRegularFiles) {
  const Scratch scratch;
  scratch.make_directory("directory.log");
  mkfifo(scratch.path("fifo.log").c_str(), 0600);
  scratch.link("loop.log", "loop.log");
  EXPECT_EQ(families(scratch, "*.log"), Lines{});
}

TEST(Pattern, KeepsTheNewestOfThousandsOfDeadFiles) {
  const Scratch scratch;
  for (int pid = 1; pid <= 2000; ++pid) {
    const std::string name = "gc-" + std::to_string(pid) + ".log";
    scratch.write(name, "");
    scratch.set_modified(name, (3000 - pid) * kSecond);
  }
  const auto expansion = Pattern(scratch.path("gc-%p.log")).expand(2);
  ASSERT_EQ(expansion.matches.size(), 2U);
  EXPECT_TRUE(expansion.truncated);
  EXPECT_EQ(expansion.matches[0].family_path, scratch.path("gc-2.log"));
  EXPECT_EQ(expansion.matches[1].modified, 2999 * kSecond);
  EXPECT_EQ(expansion.matches[1].default_jvm_name, "gc");
}

TEST(DefaultJvmName, IsTheSameFromRunToRun) {
  for (const auto& [name, expected] :
       std::vector<std::pair<std::string, std::string>>{{"gc.log", "gc"},
                                                        {"kafkaServer-gc.log", "kafkaServer-gc"},
                                                        {"gc-7578-2026-12-25_10-44-47.log", "gc"},
                                                        {"gc-7-2026-12-25_10-44-47.log", "gc"},
                                                        {"app_pid7578.gc.log", "app.gc"},
                                                        {"verbosegc.001.log", "verbosegc"},
                                                        {"verbosegc.%seq.log", "verbosegc"},
                                                        {"verbosegc.20260301.101500.7.txt", "verbosegc"},
                                                        {"0.log", "0"},
                                                        {"gc-1.log", "gc-1"},
                                                        {"gc.log.12345", "gc"},
                                                        {"gc-rm.log-202612251030", "gc-rm"},
                                                        {"hbase-master-node1.gc", "hbase-master-node1"},
                                                        {"12345.log", "gc"}}) {
    EXPECT_EQ(default_jvm_name(name), expected);
  }
}

}  // namespace
}  // namespace gctail::tail
