// Every JVM that the agent follows. It never waits and has no loop of its own, so tests can step it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "agent/fleet/source.h"

namespace gctail {

class Fleet {
 public:
  // Fixes each log's starting point; reading is left to work().
  Fleet(config::Config config, FleetRecord restored);

  // JVMs whose source, file or labels are still configured keep their counts and their open files.
  void reconfigure(config::Config config);

  int inotify_descriptor() const { return roster_.watcher.descriptor(); }
  void on_inotify();
  void on_timer();
  // Like the timer, but it lists every folder now: for the last look before shutdown.
  void look_everywhere();
  void on_standard_input();
  bool reads_standard_input() const;

  // Reads for about `slice`, a turn for each JVM in order. True where more is waiting.
  bool work(Nanos slice);
  // Releases events that parsers hold in case more follows.
  void flush();

  // The backlog of start-up has been read.
  bool is_ready();
  // The JVMs that have series, up to the limit on series.
  std::vector<const Jvm*> exported_jvms(Nanos now);
  std::size_t size() const { return roster_.jvms.size(); }
  AgentState state() const;
  const std::vector<std::unique_ptr<Source>>& sources() const { return sources_; }
  const config::Config& config() const { return roster_.config; }

  bool has_unsaved_changes() const { return roster_.has_unsaved_changes; }
  std::string checkpoint() const;
  void mark_saved() { roster_.has_unsaved_changes = false; }

 private:
  void arrange(const std::vector<SourceRecord>& known, Jvms orphans);
  void scan(bool only_if_wanted);

  template <class Action>
  void for_each_jvm(Action action) const {
    for (const auto& source : sources_) {
      for (const auto& jvm : source->jvms()) action(*jvm);
    }
  }

  Roster roster_;
  std::vector<std::unique_ptr<Source>> sources_;
  Jvm* standard_input_ = nullptr;
  Nanos next_scan_ = 0;
  bool scan_is_due_ = false;
  std::size_t next_thorough_check_ = 0;
  bool ready_ = false;
  bool reached_series_limit_ = false;
};

}  // namespace gctail
