// When a JVM without a log is searched for one. The test's own process plays the JVM.
#include "agent/discovery/jvm_look.h"

#include <unistd.h>

#include "agent/fleet_fixture.h"
#include "support/descriptor_limit.h"
#include "support/perf_data_fixtures.h"

namespace gctail {
namespace {

class IdleJvm : public FolderTest {
 protected:
  IdleJvm() {
    share_counters("jdk8-g1");
    clock.advance(kMinute);
    look_after(0);
    look_after(2 * kSecond);
  }

  void share_counters(const std::string& fixture) {
    std::ofstream(path("counters")) << test::recorded_perf_data(fixture);
  }

  // Returns true if the log has been found.
  bool look_after(Nanos time) {
    clock.advance(time);
    look.run();
    return look.search->gc_log.has_value();
  }

  std::ofstream start_log() {
    std::ofstream log(path("jvm.log"));
    log << young_pauses(0, 1) << std::flush;
    return log;
  }

  test::SteppedClock clock;
  JvmLook look{{.key = process::Process::open(getpid())->key(), .files = {{.perf_data = path("counters")}}},
               {.clock = &clock},
               {}};
};

TEST_F(IdleJvm, ACollectionBringsASearch) {
  const std::ofstream log = start_log();
  share_counters("jdk17-parallel");
  EXPECT_TRUE(look_after(20 * kSecond));
}

TEST_F(IdleJvm, WithoutACollectionSearchesAreRare) {
  look_after(30 * kSecond);
  const std::ofstream log = start_log();
  EXPECT_FALSE(look_after(20 * kSecond));
  EXPECT_TRUE(look_after(10 * kSecond));
}

TEST_F(IdleJvm, ALineThatComesAfterItsCountersIsFound) {
  share_counters("jdk17-parallel");
  EXPECT_FALSE(look_after(30 * kSecond));
  const std::ofstream log = start_log();
  EXPECT_TRUE(look_after(20 * kSecond));
}

TEST_F(IdleJvm, ASearchThatFailsDoesNotMakeAnOldLogNew) {
  const std::ofstream log = start_log();
  const auto process = process::Process::open(getpid());
  const Descriptor no_counters;
  const PresentRun run{process->start_time(), clock, no_counters};
  LogSearch search({.clock = &clock}, {});

  {
    const test::DescriptorLimit none(0);
    search.run(*process, {}, run);
  }
  ASSERT_FALSE(search.gc_log);

  search.run(*process, {}, run);
  ASSERT_TRUE(search.gc_log);
  EXPECT_TRUE(search.gc_log->start.boundary_pending);
}

}  // namespace
}  // namespace gctail
