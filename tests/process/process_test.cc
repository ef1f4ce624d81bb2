#include "process/process.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>

#include "process/cgroup.h"
#include "process/exit_watch.h"
#include "process/launcher.h"
#include "process/perf_data.h"
#include "process/placement.h"
#include "support/perf_data_fixtures.h"
#include "support/stepped_clock.h"

namespace gctail::process {
namespace {

namespace fs = std::filesystem;

std::string name_from(std::string command_line) {
  std::ranges::replace(command_line, ' ', '\0');
  return name_of_main(parse_launch(command_line + '\0').main_class);
}

TEST(Launcher, FindsTheMainClassOrJar) {
  EXPECT_EQ(name_from("/usr/bin/java -Xmx1g -cp a.jar:b.jar kafka.Kafka server.properties"), "kafka.Kafka");
  EXPECT_EQ(name_from("java -jar /srv/shop-1.4.2-SNAPSHOT.jar --password x"), "shop");
  EXPECT_EQ(name_from("java --add-opens java.base/java.io=ALL-UNNAMED -p lib -m es/org.es.Main"), "org.es.Main");
  EXPECT_EQ(name_from("java --module=es/org.es.Main secret"), "org.es.Main");
  EXPECT_EQ(name_of_main("/srv/my bill+ing-2.jar"), "my_bill_ing");
}

TEST(Launcher, TakesNoWordThatMayBeAnArgument) {
  EXPECT_EQ(name_from("java @options secret"), "");
  EXPECT_EQ(name_from("java --some-later-option secret Main"), "");
  EXPECT_EQ(name_from("/opt/launcher secret"), "");
  EXPECT_EQ(name_from("java -Dpassword=secret"), "");
  EXPECT_EQ(name_of_main("user:secret@host"), "");
}

TEST(Launcher, TheLastHeapSizeBeforeTheMainClassCounts) {
  using namespace std::string_view_literals;
  EXPECT_EQ(parse_launch("java\0-Xmx1g\0-Xmx512M\0Main\0-Xmx9g\0"sv).heap_max, 512 * kMiB);
  EXPECT_EQ(parse_launch("java\0-XX:MaxHeapSize=1048576\0Main\0"sv).heap_max, kMiB);
  EXPECT_FALSE(parse_launch("java\0-Xmx99999999999999t\0Main\0"sv).heap_max);
}

TEST(Placement, AUnitIsAServiceThatRunsItsOwnProgram) {
  EXPECT_EQ(unit_in("/system.slice/kafka.service"), "kafka");
  EXPECT_EQ(unit_in("/system.slice/system-tomcat.slice/tomcat@shop.service/payload"), "tomcat@shop");
  EXPECT_EQ(unit_in("/user.slice/user-1000.slice/user@1000.service/app.slice/build.service"), "build");
  EXPECT_EQ(unit_in("/user.slice/user-1000.slice/user@1000.service/app.slice/terminal.scope"), "");
  EXPECT_EQ(unit_in("/system.slice/cron.service"), "");
  EXPECT_EQ(unit_in("/user.slice/user-0.slice/session-3.scope"), "");
  EXPECT_EQ(systemd_path_in("4:cpu,cpuacct:/x\n1:name=systemd:/a.service\n0::/\n"), "/a.service");
  EXPECT_EQ(systemd_path_in("0::/b.service\n"), "/b.service");
}

TEST(Stat, ANameMayHoldAnything) {
  const auto stat = parse_stat("7 (a) Z (b) T 1 7 7 0 -1 4194304 100 0 23 0 1 2 0 0 20 0 9 0 500 1000\n");
  ASSERT_TRUE(stat);
  EXPECT_EQ(stat->name, "a) Z (b");
  EXPECT_TRUE(stat->is_stopped());
  EXPECT_EQ(stat->major_faults, 23);
  EXPECT_EQ(stat->started, 5 * kSecond);
}

TEST(PerfData, ShowsTheCollectorAndTheHeapOfEachJdk) {
  for (const auto& [name, collector] : {std::pair("jdk8-g1", Collector::g1),
                                        {"jdk11-cms", Collector::cms},
                                        {"jdk17-parallel", Collector::parallel},
                                        {"jdk21-shenandoah", Collector::shenandoah},
                                        {"jdk25-zgc", Collector::zgc}}) {
    const auto perf = parse_perf_data(test::recorded_perf_data(name));
    ASSERT_TRUE(perf) << name;
    EXPECT_EQ(perf->collector, collector) << name;
    EXPECT_EQ(perf->main_class, "Workload");
    EXPECT_EQ(*perf->heap_max / kMiB, 64) << name;
    EXPECT_LE(*perf->heap_committed / kMiB, 64) << name;
    EXPECT_GT(perf->safepoint_time, 0) << name;
  }
}

TEST(PerfData, AFileThatIsCutShortGivesWhatItHolds) {
  const std::string bytes = test::recorded_perf_data("jdk17-parallel");
  const auto whole = parse_perf_data(bytes);
  for (std::size_t size = 0; size < bytes.size(); size += 101) {
    const auto perf = parse_perf_data(std::string_view(bytes).substr(0, size));
    if (perf && perf->safepoint_time) {
      EXPECT_EQ(perf->safepoint_time, whole->safepoint_time);
    }
    EXPECT_EQ(perf.has_value(), size >= 32);
  }
}

class Root : public testing::Test {
 protected:
  Root() {
    EXPECT_NE(mkdtemp(folder.data()), nullptr);
    fs::permissions(folder, fs::perms(0755));
    fs::create_directory(folder + "/logs");
    std::ofstream(folder + "/logs/gc.log") << "text";
    fs::permissions(folder + "/logs", fs::perms(0755));
    fs::permissions(folder + "/logs/gc.log", fs::perms(0644));
  }
  ~Root() override { fs::remove_all(folder); }

  bool opens(const std::string& path) const {
    return static_cast<bool>(open_file_below(Descriptor(open(folder.c_str(), O_PATH)), path, stranger));
  }

  std::string folder = fs::temp_directory_path() / "gctail-XXXXXX";
  Credentials stranger{.user = 54321};
};

TEST_F(Root, NoLinkOrParentLeadsOutOfIt) {
  EXPECT_TRUE(opens("/logs/gc.log"));
  fs::create_symlink("/etc/passwd", folder + "/logs/link");
  fs::create_directory_symlink("/etc", folder + "/etc");
  ASSERT_EQ(mkfifo((folder + "/pipe").c_str(), 0666), 0);
  for (const char* path : {"/logs/link", "/etc/passwd", "/../../etc/passwd", "/pipe", "/logs"})
    EXPECT_FALSE(opens(path)) << path;
}

TEST_F(Root, TheUserNeedsTheRightToTheFileAndToEachFolder) {
  fs::permissions(folder + "/logs/gc.log", fs::perms(0640));
  EXPECT_FALSE(opens("/logs/gc.log"));
  stranger.groups = {getegid()};
  EXPECT_TRUE(opens("/logs/gc.log"));
  fs::permissions(folder + "/logs", fs::perms(0700));
  EXPECT_FALSE(opens("/logs/gc.log"));
}

TEST_F(Root, AKillIsRememberedAfterItsCgroupHasGoneButNotForLong) {
  const std::string events = folder + "/memory.events";
  std::ofstream(events) << "oom 0\noom_kill 2\noom_group_kill 0\n";
  test::SteppedClock clock;
  ExitWatch watch(clock);
  ExitWatch::Entry entry(watch, {}, open_without_blocking(events), [] {});
  EXPECT_FALSE(entry.follows_oom_kill());
  std::ofstream(events) << "oom 1\noom_kill 3\n";
  entry.check_oom_kills();
  fs::resize_file(events, 0);
  EXPECT_TRUE(entry.follows_oom_kill());
  clock.advance(kMinute);
  EXPECT_FALSE(entry.follows_oom_kill());
}

TEST_F(Root, BothVersionsOfCgroupsShowFreezingAndThrottling) {
  const auto file_with = [this](const char* text) {
    std::ofstream(folder + "/file") << text;
    return open_without_blocking(folder + "/file");
  };
  EXPECT_TRUE(is_frozen(file_with("populated 1\nfrozen 1\n")));
  EXPECT_FALSE(is_frozen(file_with("populated 1\nfrozen 0\n")));
  EXPECT_TRUE(is_frozen(file_with("FROZEN\n")));
  EXPECT_EQ(throttled_time_in(file_with("nr_throttled 2\nthrottled_usec 1500\n")), 1500 * kMicrosecond);
  EXPECT_EQ(throttled_time_in(file_with("nr_throttled 2\nthrottled_time 1500\n")), 1500);
}

// The process is this test's own child.
TEST(Process, AnEndedOneCanNoLongerBeReadAndItsEndIsSignalled) {
  const pid_t child = fork();
  if (child == 0) _exit(pause());
  const auto process = Process::open(child);
  ASSERT_TRUE(process && process->stat());
  Descriptor signal = open_exit_signal(child);
  const bool has_signal = static_cast<bool>(signal);
  ExitWatch watch(system_clock());
  bool has_exited = false;
  const ExitWatch::Entry entry(watch, std::move(signal), {}, [&] { has_exited = true; });
  watch.dispatch();
  EXPECT_FALSE(has_exited);

  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  watch.dispatch();
  EXPECT_EQ(has_exited, has_signal);
  EXPECT_FALSE(process->stat());
  EXPECT_FALSE(process->credentials());
}

}  // namespace
}  // namespace gctail::process
