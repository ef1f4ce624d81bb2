// One set of series, and the logs that feed it. It outlives the runs of the JVM and their files.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "agent/fleet/followed_log.h"
#include "agent/fleet/naming.h"

namespace gctail {

class Jvm {
 public:
  // Successors beyond this many stay unopened until their turn is near, which bounds descriptors.
  static constexpr std::size_t kMaxQueuedLogs = 64;

  Jvm(Roster& roster, JvmOrigin origin);
  Jvm(Roster& roster, JvmRecord record);
  Jvm(const Jvm&) = delete;
  Jvm& operator=(const Jvm&) = delete;
  ~Jvm();

  // Takes its labels and settings from `source`, with the first free slot if its own is taken. A `named` JVM has
  // series before its log shows a GC line. True where the buckets of earlier counts changed.
  bool configure(const config::Source& source, JvmOrigin origin, bool named);
  void release_labels();

  // Queues a log behind the present one, which is read to its end and then falls dormant.
  void append_log(LogRecord record, Opening opening, const std::optional<Identity>& identity);
  void set_safepoint_log(const std::string& family, Opening opening);
  // Closes the logs unread, keeping their positions.
  void retire_logs();

  void wake();
  // Reads for one turn, and asks for another if more is waiting.
  void take_turn(Nanos now);
  void check(Nanos now, bool thorough);
  void flush(Nanos now);

  const JvmOrigin& origin() const { return origin_; }
  const Labels& labels() const { return labels_; }
  const Labels& base_labels() const { return base_labels_; }
  const Totals& totals() const { return totals_; }
  const History& history() const { return history_; }
  const std::deque<std::unique_ptr<FollowedLog>>& logs() const { return logs_; }
  const FollowedLog* safepoint_log() const { return safepoint_log_.get(); }

  bool is_catching_up() const;
  bool is_polled() const;
  // Not while a restored JVM is behind what may have been scraped, nor for a discovered file that is no GC log.
  bool has_series() const;
  // A named JVM expires only where another of its source `stands_in` for it.
  bool has_expired(Nanos now, bool stands_in) const;
  bool is_present() const { return !logs_.empty() && logs_.back()->is_present(); }
  JvmView view(Nanos now) const;
  JvmRecord save() const;

 private:
  std::unique_ptr<FollowedLog> open(LogRecord record, Opening opening);
  void retire_first_log();
  bool read(Nanos now);
  Destination gc_destination(Nanos now);
  Destination safepoint_destination(Nanos now);

  Roster& roster_;
  JvmOrigin origin_;
  Labels base_labels_;  // without the slot
  Labels labels_;
  bool holds_labels_ = false;
  bool named_ = false;
  Optional<Bytes> configured_heap_max_;

  Totals totals_;
  History history_{Timeline::Extent::recent};  // for the status page; not saved
  std::deque<std::unique_ptr<FollowedLog>> logs_;
  std::unique_ptr<FollowedLog> safepoint_log_;

  bool runnable_ = false;
  bool withheld_ = false;
  bool reported_blindness_ = false;
  Optional<Nanos> missing_since_;
};

}  // namespace gctail
