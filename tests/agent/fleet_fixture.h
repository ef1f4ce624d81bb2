// A fleet over a temporary folder, stepped by hand.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>

#include "agent/checkpoint/format.h"
#include "agent/fleet/fleet.h"
#include "base/clock.h"

namespace gctail {

inline constexpr const char* kG1Banner = "[0.004s][info][gc] Using G1\n";

// Young pauses of 2 ms each, with the ids `first` to `first + count - 1`.
inline std::string young_pauses(int first, int count) {
  std::string text;
  for (int id = first; id < first + count; ++id) {
    text += "[" + std::to_string(id + 1) + ".000s][info][gc] GC(" + std::to_string(id) +
            ") Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(64M) 2.000ms\n";
  }
  return text;
}

class FolderTest : public testing::Test {
 protected:
  FolderTest() : folder_((std::filesystem::temp_directory_path() / "gctail-XXXXXX").string()) {
    EXPECT_NE(mkdtemp(folder_.data()), nullptr);
  }
  ~FolderTest() override { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ + '/' + name; }

  void append(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::app | std::ios::binary) << text;
  }

  // File times advance in steps of some milliseconds, so a test that depends on their order sets them.
  void shift_last_write(const std::string& name, std::chrono::seconds by) const {
    std::filesystem::last_write_time(path(name), std::filesystem::file_time_type::clock::now() + by);
  }

 private:
  std::string folder_;
};

class FleetFixture : public FolderTest {
 protected:
  using Counts = std::map<std::string, std::int64_t>;

  void start() {
    fleet.emplace(config, FleetRecord{});
    step();
  }

  std::string kill() {
    std::string checkpoint = fleet->checkpoint();
    fleet.reset();
    return checkpoint;
  }

  void restore(const std::string& checkpoint) { fleet.emplace(config, checkpoint::decode(checkpoint)); }

  void step() {
    // A second look sees what the first one's reading or expiry changed.
    for (int look = 0; look < 2; ++look) {
      fleet->on_inotify();
      fleet->look_everywhere();
      while (fleet->work(kSecond)) {
      }
      fleet->on_timer();
    }
    fleet->flush();
  }

  // Young pauses by `jvm` label.
  Counts pauses() {
    Counts counts;
    for (const Jvm* jvm : fleet->exported_jvms(system_clock().steady())) {
      counts[jvm->labels().at("jvm")] = jvm->totals().pauses[PauseKind::young].count();
    }
    return counts;
  }

  const Jvm& only_jvm() { return *fleet->exported_jvms(system_clock().steady()).at(0); }

  config::Config config;
  std::optional<Fleet> fleet;
};

}  // namespace gctail
