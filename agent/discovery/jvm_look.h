// All that is read about one JVM's process, again and again. A disk worker has this to itself while run() is called,
// and the agent's thread reads the results in between.
#pragma once

#include <optional>

#include "agent/discovery/log_search.h"
#include "process/cgroup.h"
#include "process/jvm_identity.h"
#include "process/strain_meter.h"

namespace gctail {

class JvmLook {
 public:
  JvmLook(process::ScannedJvm jvm, tail::FollowOptions options, SearchHints hints)
      : jvm_(std::move(jvm)), options_(std::move(options)), hints_(std::move(hints)) {}

  void run();

  const process::ProcessKey& key() const { return jvm_.key; }
  bool is_patient = true;  // If so, a JVM that is just starting gets its identity in a later run.
  bool is_in_pause = false;

  // These are set by the first run, unless the process has ended by then.
  std::optional<process::JvmIdentity> identity;
  WallTime start_time = 0;
  Descriptor exit_signal;
  Descriptor oom_kills;
  std::optional<LogSearch> search;

  bool has_ended = false;
  // A JVM removes its file of counters as it ends, unless it is killed. If it has no such file, both of these stay
  // false.
  bool has_tidied_up = false;
  bool was_killed = false;
  Nanos time = 0;
  bool is_suspended = false;
  bool waits_for_disk = false;  // This is found out only in a pause.
  process::StrainReading strain;
  std::optional<process::PerfData> perf;  // This is read only while there is no proven GC log.

 private:
  void begin();
  void read_counters();
  bool is_search_due(Nanos age) const;
  void search_for_logs(Nanos age);

  process::ScannedJvm jvm_;
  tail::FollowOptions options_;
  SearchHints hints_;
  std::optional<process::Process> process_;
  std::optional<process::StrainMeter> strain_meter_;
  Descriptor freezer_;
  Descriptor perf_file_;
  bool had_counters_ = false;
  Nanos last_collection_ = 0;  // The counters showed a new one at this time.
  Nanos last_search_ = 0;
  Nanos next_search_ = 0;
};

}  // namespace gctail
