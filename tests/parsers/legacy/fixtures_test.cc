#include "support/fixtures.h"

#include "support/expect.h"

namespace gctail::test {
namespace {

TEST(LegacyFixtures, EachIsOneRunOfItsCollectorWhoseMemoryAddsUp) {
  for (const Fixture& fixture : load_fixtures("legacy")) {
    SCOPED_TRACE(fixture.name);
    Reading reading;
    for (const std::string& line : fixture.lines) reading.feed_line(line);
    expect_events(reading.flush(), "no loss");
    EXPECT_FALSE(reading.in_pause());
    EXPECT_EQ(reading.events("jvm_start").size(), fixture.lines.front().starts_with("OpenJDK") ? 1U : 0U);
    const std::string collector = " collector=" + std::string(split(fixture.name, '-')[1]);
    for (const std::string& info : reading.events("jvm_info")) {
      EXPECT_EQ(info.find(" collector="), info.find(collector)) << info;
    }
    for (const Memory& memory : reading.memories()) EXPECT_EQ(memory_fault(memory, kKiB), "");
  }
}

TEST(LegacyFixtures, FiguresInUnusualFormsReadTheSame) {
  for (const Fixture& fixture : load_fixtures("legacy")) EXPECT_EQ(unusual_form_fault(fixture), "");
}

TEST(LegacyFixtures, RotationAndRestoreAfterEveryLineChangeNothing) {
  for (const Fixture& fixture : load_fixtures("legacy")) {
    EXPECT_EQ(rotation_fault(fixture), "");
    EXPECT_EQ(restore_fault(fixture), "");
  }
}

TEST(LegacyFixtures, EveryStopWithAPauseInItIsForGcAndNoShorter) {
  for (const Fixture& fixture : load_fixtures("legacy", "all")) {
    Reading reading;
    for (const std::string& line : fixture.lines) reading.feed_line(line);
    double paused = 0;
    for (const std::string& event : reading.events()) {
      const auto duration = [&] { return std::stod(event.substr(event.find(" duration=") + 10)); };
      if (event.starts_with("pause ")) paused += duration();
      if (!event.starts_with("safepoint ")) continue;
      EXPECT_EQ(event.find("gc=true") != std::string::npos, paused > 0) << fixture.name << ": " << event;
      EXPECT_GE(duration(), paused) << fixture.name << ": " << event;
      paused = 0;
    }
  }
}

}  // namespace
}  // namespace gctail::test
