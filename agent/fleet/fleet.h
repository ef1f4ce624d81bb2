// Every JVM that the agent follows. The fleet has no loop or clock of its own, so tests can step it. It leaves all file
// access to the disk workers, and waits for them only as it is constructed or reconfigured, for about a second at most.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "agent/fleet/jvm_group.h"
#include "agent/fleet/process_group.h"

namespace gctail {

namespace checkpoint {
class Encoder;
}

class Fleet {
 public:
  // Fixes the point from which each log counts, and leaves the reading to work().
  Fleet(config::Config config, FleetRecord restored, const Clock& clock, DiskWorkers::Mode mode,
        EventQueue* events = nullptr);

  // JVMs whose source, file or labels are still configured keep their counts and their open files.
  void reconfigure(config::Config config);

  int inotify_descriptor() const { return registry_.watcher().descriptor(); }
  void on_inotify() { registry_.watcher().dispatch(); }
  int exits_descriptor() const { return exits_.descriptor(); }
  void on_exits() { exits_.dispatch(); }
  // If has_pause_to_watch() returns true, call watch_pauses() about a tenth of a second later.
  bool has_pause_to_watch() const { return registry_.has_pause_to_watch; }
  void watch_pauses();
  DiskWorkers& disks() { return registry_.disks(); }
  void on_timer();
  // Does what the timer does, but lists every folder at once. The agent calls it before it shuts down.
  void look_everywhere();
  void on_standard_input();
  bool reads_standard_input() const;

  // Parses for about `slice`, giving the JVMs turns, and starts reads and scans. Returns true if it has more to do now.
  bool work(Nanos slice);
  // Returns true if all has been read, apart from logs that are stuck.
  bool is_idle();
  // Releases the events that the parsers hold back in case more of them follows.
  void flush();

  // Returns true once all that the logs held at start-up has been read.
  bool is_ready();
  // Returns the JVMs that have series, up to the limit on series.
  std::vector<const Jvm*> exported_jvms(Nanos now);
  std::size_t size() const { return registry_.jvm_count(); }
  AgentState state() const;
  const std::vector<std::unique_ptr<JvmGroup>>& sources() const { return groups_; }
  // Returns null unless JVMs are looked for among the processes.
  const ProcessGroup* processes() const { return processes_.get(); }
  const config::Config& config() const { return registry_.config(); }

  bool has_unsaved_changes() const;
  // Gives the encoder every part if it writes a whole checkpoint, and otherwise what has changed since mark_saved().
  void save(checkpoint::Encoder& encoder) const;
  void mark_saved();

 private:
  // A finder knows which of its paths hang. A new one would have to wait for each of them again.
  struct KeptFinder {
    config::Source settings;
    std::unique_ptr<LogFinder> finder;
  };

  Nanos steady_now() const { return registry_.clock().steady(); }
  void arrange(const std::vector<SourceRecord>& known, std::vector<KeptFinder> finders);
  void collect();
  void go_on_scanning();
  void start_scans();
  std::vector<std::int64_t> jvm_parts() const;

  void for_each_jvm(auto action) const {
    for (const auto& group : groups_) {
      for (const auto& jvm : group->jvms()) action(*jvm);
    }
    if (!processes_) return;
    for (const auto& jvm : processes_->jvms()) action(*jvm);
  }

  FleetRegistry registry_;
  std::vector<std::unique_ptr<JvmGroup>> groups_;
  process::ExitWatch exits_{registry_.clock()};
  std::unique_ptr<ProcessGroup> processes_;
  std::optional<Orphans> orphans_;         // These are kept until every source has finished its first scan.
  std::vector<std::int64_t> saved_parts_;  // These are the numbers of the JVMs in the checkpoint, in order.
  Jvm* standard_input_ = nullptr;
  std::size_t turns_until_collection_ = 0;
  bool scan_is_due_ = false;
  bool skips_rest_ = false;
  std::size_t next_rescan_ = 0;
  bool ready_ = false;
  bool reached_series_limit_ = false;
};

}  // namespace gctail
