// One set of series, and the logs that feed it. A Jvm outlives each run of the real JVM, and that run's files.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agent/discovery/log_finder.h"
#include "agent/fleet/followed_log.h"
#include "agent/fleet/jvm_process.h"
#include "exporters/prometheus/exposition.h"

namespace gctail {

// Ranks how alive a log's JVM is. At the limit on open logs, a log replaces one of a lower rank.
enum class Vitality : std::uint8_t { no_jvm, finished, live };

// A JVM whose log has been silent for this long may have ended. Its last pauses have been scraped by then.
inline constexpr Nanos kLongSilence = kMinute;

class Jvm {
 public:
  // The logs of later runs stay unopened while this many are waiting, which limits the descriptors in use.
  static constexpr std::size_t kMaxQueuedLogs = 64;

  Jvm(FleetRegistry& registry, JvmOrigin origin);
  Jvm(FleetRegistry& registry, JvmRecord record);
  ~Jvm();

  // Takes its labels and settings from `source`. If another JVM has those labels, `app` becomes `app-2`. Returns true
  // if the buckets of earlier counts changed.
  bool configure(const config::Source& source, JvmOrigin origin, SourceScope scope);
  void release_labels();

  // Queues a log behind the present one, which is read to its end and then falls dormant.
  void append_log(LogRecord record, const Opening& opening, const std::optional<Identity>& identity);
  // An empty `family` closes the safepoint log. If it is not known, the log stays as it is.
  void set_safepoint_log(const std::optional<std::string>& family, const Opening& opening);
  // Closes the logs without reading on. They fall dormant, and keep their positions.
  void retire_logs();

  // jvm_life.cc has these, which join the JVM's process to its logs.
  void attach(const JvmLook& look, std::function<void()> on_detach);
  // Reads the logs that the process has, or none. With `as_history`, what a new log holds already is not counted.
  void follow(const ProcessLog* log, const std::optional<ProcessLog>& safepoint_log, bool as_history);
  // Opens a closed log again, if this is one of them.
  bool resume(const ProcessLog& log);
  // `sign` is what the kernel has shown. The exit is counted once the log has been read to its end.
  void note_process_end(ExitReason sign);
  // Stops reading logs that another JVM has taken over. Returns false if the last run's end has to be read first.
  bool give_up_logs();
  void report_unreachable_log();
  bool awaits_process() const { return awaits_process_; }
  void stop_awaiting_process() { awaits_process_ = false; }
  bool follows(const ProcessLog& log) const;
  bool reads(const std::string& family) const;
  std::vector<LogRecord> closed_logs() const;
  JvmProcess* process() const { return process_.get(); }
  bool was_found_as_process() const { return origin_->source == kProcessSource; }
  bool has_running_process() const { return process_ && process_->is_running(); }
  Optional<Nanos> paused_since() const;
  // Judges the slow pauses that a look at the process has followed, and those that have waited for one in vain.
  void judge_slow_pauses(Nanos now);
  // Returns nothing if nothing tells whether the JVM runs.
  std::optional<bool> is_up() const;

  void wake();
  // Reads for one turn, and asks for another if more is waiting.
  void take_turn(Nanos now);
  void check(Nanos now, Rescan rescan);
  // Releases what the parsers hold back, and records that the agent has shut down in good order.
  void flush(Nanos now);

  const JvmOrigin& origin() const { return *origin_; }
  const Labels& labels() const { return *labels_; }
  const std::string& name() const { return labels_->at("jvm"); }
  const Labels& base_labels() const { return base_labels_; }
  const Totals& totals() const { return *totals_; }
  const TimelineWriter& timeline_writer() const { return timeline_writer_; }
  const std::vector<std::unique_ptr<FollowedLog>>& logs() const { return logs_; }
  const FollowedLog* safepoint_log() const { return safepoint_log_.get(); }

  bool is_catching_up() const;
  bool is_stuck() const;
  bool is_polled() const;
  // Returns true while a disk worker is finding out the state of the last log.
  bool is_being_read() const { return !logs_.empty() && logs_.back()->input().is_being_read(); }
  // A restored JVM has none until it has caught up, and a discovered one has none until its log shows a GC line.
  bool has_series() const;
  Vitality vitality(Nanos now) const;
  // A named JVM expires only if another JVM of its source has replaced it. A discovered one also expires if its log
  // proves to hold other things than GC lines.
  bool has_expired(Nanos now, bool is_replaced) const;
  bool is_present() const { return !logs_.empty() && logs_.back()->is_present(); }
  JvmView view(Nanos now) const;
  JvmRecord save() const;
  CheckpointPart& part() { return part_; }

 private:
  std::unique_ptr<FollowedLog> open(LogRecord record, const Opening& opening, bool defers_to_others);
  void drop(std::unique_ptr<FollowedLog> log);
  void retire_first_log();
  ReadState poll(FollowedLog& log, const Destination& destination);
  void count_gap();
  void report_lost_end();
  void close_process_logs();
  void begin_unlogged_run();
  bool may_follow_an_old_log() const;
  void pass_on_process_end();
  bool has_uncounted_exit() const;
  bool awaits_conclusion() const;
  // Counts the JVM's exit if it has ended. The log must have been read to its end.
  void conclude_if_ended(Nanos now, Nanos closed_by);
  bool may_read_on() const { return earlier_gaps_ || (!is_drained_ && is_present()); }
  ReadState read_gc_log(Nanos now);
  ReadState read_safepoint_log(Nanos now);
  Destination gc_destination(Nanos now);
  Destination safepoint_destination(Nanos now);

  FleetRegistry& registry_;
  CheckpointPart part_ = registry_.new_part();
  Checkpointed<JvmOrigin> origin_;
  Labels base_labels_;  // These lack the "-2" that tells JVMs apart.
  Checkpointed<Labels> labels_;
  bool holds_labels_ = false;
  bool is_named_by_source_ = false;
  bool defers_to_others_ = true;  // A glob has found the logs, so a file that another log has read is left to that one.
  Optional<Bytes> configured_heap_max_;

  Checkpointed<Totals> totals_;
  std::unique_ptr<IncidentSink> incidents_;
  TimelineWriter timeline_writer_{Timeline::Extent::recent};  // It changes along with the totals.
  std::vector<std::unique_ptr<FollowedLog>> logs_;
  std::unique_ptr<FollowedLog> safepoint_log_;
  PauseEvidence recent_evidence_;  // The GC log has shown this since the safepoint log was last read to its end.

  std::unique_ptr<JvmProcess> process_;          // This is null unless the agent has seen the JVM's process.
  std::optional<ExitReason> end_of_unread_run_;  // The process ended before its log had been read.
  Optional<Nanos> last_seen_running_;            // This is set as the process ends.
  bool awaits_process_ = false;
  bool has_new_process_ = false;  // No log has shown the restart yet.

  bool runnable_ = false;
  bool withholds_series_ = false;
  bool is_last_log_read_ = false;  // It has been read to its end at least once.
  bool reported_blindness_ = false;
  Optional<Nanos> missing_since_;
  Nanos found_at_ = registry_.clock().steady();
  Optional<Nanos> last_line_at_;  // Lines that were there when the agent started do not set this.

  // After an unclean stop, this holds the checkpoint's count of gaps. It is cleared once the first log has caught up.
  Optional<std::int64_t> earlier_gaps_;
  bool is_drained_ = false;
  Checkpointed<bool> may_have_read_on_{part_, false};  // This follows may_read_on(), so that a change of it gets saved.
};

}  // namespace gctail
