// What a Jvm knows of its process: the one that runs now, or the last one that did.
#pragma once

#include <functional>
#include <optional>

#include "agent/discovery/jvm_look.h"
#include "agent/fleet/strain_history.h"
#include "agent/fleet_registry.h"
#include "exporters/prometheus/exposition.h"

namespace gctail {

class JvmProcess {
 public:
  JvmProcess(CheckpointPart& part, ProcessRecord record) : record_(part, std::move(record)) { show_record(); }
  JvmProcess(const JvmProcess&) = delete;
  JvmProcess& operator=(const JvmProcess&) = delete;
  ~JvmProcess() { detach(); }

  // `on_detach` is called if another process takes this one's place, or if the Jvm is destroyed.
  void attach(const JvmLook& look, Optional<std::int64_t> earlier_exits, std::function<void()> on_detach);
  void detach();
  void update(const JvmLook& look, bool has_log, Nanos now);
  void note_end(Nanos now);

  // A log that was found through a process cannot be opened by its path. It waits here until its folder is held again.
  std::optional<LogRecord> closed_log;
  std::optional<LogRecord> closed_safepoint_log;

  const ProcessRecord& record() const { return *record_; }
  const ProcessState& state() const { return state_; }
  const StrainHistory& strain() const { return strain_; }
  // A restored process is neither running nor ended until it has been looked for.
  bool is_running() const { return on_detach_ != nullptr; }
  bool has_ended() const { return record_->ended_at.has_value(); }
  // Returns when the agent first saw the pause that the JVM's counters show to be in progress.
  Optional<Nanos> paused_since() const { return pause_began_ ? Optional<Nanos>(pause_seen_at_) : std::nullopt; }

 private:
  void add_counters(const process::PerfData& perf);
  void show_record();

  Checkpointed<ProcessRecord> record_;
  ProcessState state_;
  StrainHistory strain_;
  std::function<void()> on_detach_;
  Optional<Nanos> pause_began_;  // This is an uptime, and tells one pause from the next.
  Nanos pause_seen_at_ = 0;
  Nanos suspended_since_ = 0;
};

}  // namespace gctail
