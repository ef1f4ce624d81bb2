#include "support/fixtures.h"

#include <map>

#include "support/expect.h"

namespace gctail::test {
namespace {

const std::vector<Fixture>& unified_fixtures() {
  static const std::vector<Fixture> fixtures = load_fixtures("unified");
  return fixtures;
}

bool is_output(const Fixture& fixture, std::string_view stem) {
  return fixture.name.find("/" + std::string(stem) + ".log") != std::string::npos;
}

std::string run_of(const Fixture& fixture) { return fixture.name.substr(0, fixture.name.find('/')); }

void read_all(Reading& reading, const Fixture& fixture) {
  for (const std::string& line : fixture.lines) reading.feed_line(line);
  reading.flush();
}

TEST(UnifiedFixtures, EachIsOneRunOfItsCollectorWithNothingUnrecognised) {
  for (const Fixture& fixture : unified_fixtures()) {
    SCOPED_TRACE(fixture.name);
    Reading reading;
    read_all(reading, fixture);
    EXPECT_EQ(reading.unrecognised(), std::vector<std::string>{});
    EXPECT_FALSE(reading.in_pause());
    EXPECT_EQ(reading.events("jvm_start").size(), is_output(fixture, "safepoint") ? 0U : 1U);
    for (const std::string& info : reading.events("jvm_info")) {
      if (!info.starts_with("jvm_info collector=")) continue;
      EXPECT_EQ(split(split(info, ' ')[1], '=')[1], split(run_of(fixture), '-')[1]);
    }
  }
}

TEST(UnifiedFixtures, MemoryAddsUp) {
  for (const Fixture& fixture : unified_fixtures()) {
    if (!is_output(fixture, "recommended")) continue;
    Reading reading;
    read_all(reading, fixture);
    EXPECT_FALSE(reading.memories().empty()) << fixture.name;
    for (const Memory& memory : reading.memories()) {
      // G1's areas are whole regions, of which humongous ones can be half empty.
      const Bytes slack =
          memory.areas[Area::humongous].after ? *memory.areas[Area::humongous].after / 2 + 8 * kMiB : kMiB;
      EXPECT_EQ(memory_fault(memory, slack), "") << fixture.name;
    }
  }
}

TEST(UnifiedFixtures, DecoratorsChangeNothingButTheStamps) {
  const auto unstamped = [](const Fixture& fixture) {
    Reading reading;
    read_all(reading, fixture);
    std::string text;
    for (const std::string_view name : {"pause", "memory", "failure", "cpu"}) {
      for (const std::string& event : reading.events(name)) {
        for (const std::string_view word : split(event, ' ')) {
          if (!word.starts_with("time=") && !word.starts_with("uptime=")) text.append(word).append(" ");
        }
        text += '\n';
      }
    }
    return text;
  };
  std::map<std::string, std::string> first_of_run;
  for (const Fixture& fixture : unified_fixtures()) {
    if (!is_output(fixture, "all-decorators") && !is_output(fixture, "no-decorators")) continue;
    const std::string events = unstamped(fixture);
    EXPECT_EQ(first_of_run.try_emplace(run_of(fixture), events).first->second, events) << fixture.name;
  }
}

TEST(UnifiedFixtures, FiguresInUnusualFormsReadTheSame) {
  for (const Fixture& fixture : load_fixtures("unified")) EXPECT_EQ(unusual_form_fault(fixture), "");
}

TEST(UnifiedFixtures, RotationAndRestoreAfterEveryLineChangeNothing) {
  for (const Fixture& fixture : unified_fixtures()) {
    if (!is_output(fixture, "bare") && !is_output(fixture, "cassandra") && !is_output(fixture, "no-decorators")) {
      continue;
    }
    EXPECT_EQ(rotation_fault(fixture), "");
    EXPECT_EQ(restore_fault(fixture), "");
  }
}

}  // namespace
}  // namespace gctail::test
