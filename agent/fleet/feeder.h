// Carries the lines of one turn of reading to their stream's parser, and the events on to the totals.
#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "agent/fleet_registry.h"
#include "agent/log_role.h"
#include "analysis/recording_fold.h"
#include "tail/follow/follow_sink.h"

namespace gctail {

// Says where a log's events go, and which of them.
struct Destination {
  Checkpointed<Totals>& totals;
  TimelineWriter& timeline_writer;
  PauseEvidence& evidence;
  LogRole role = LogRole::only_log;
  Nanos now = 0;
  bool sees_process = false;
};

class Feeder final : public tail::FollowSink {
 public:
  // This is called when the main stream leaves a file, and may add to what is known of the run's end.
  using OnNewFile = std::function<void(Ending& ending, bool bytes_lost)>;

  // `freshness` applies to the lines that are not history.
  Feeder(Checkpointed<LogRecord>& log, const Destination& destination, Freshness freshness, OnNewFile on_new_file = {})
      : log_(log),
        destination_(destination),
        freshness_(freshness),
        on_new_file_(std::move(on_new_file)),
        reading_{.now = destination.now} {}
  Feeder(const Feeder&) = delete;
  Feeder& operator=(const Feeder&) = delete;

  void on_origin(const tail::Origin& origin) override;
  void on_line(std::string_view line) override { on_lines({&line, 1}); }
  void on_lines(Lines lines) override;
  void on_dropped_line(std::string_view head) override;
  void on_seam(bool bytes_lost) override;
  void on_stream_end(std::size_t number) override;

  // Releases the events that the parsers hold back in case more of them follows.
  void flush(Optional<Nanos> written_by);
  bool was_fed() const { return stream_ != nullptr; }

 private:
  void select(StreamRecord& stream);

  Checkpointed<LogRecord>& log_;
  const Destination& destination_;
  Freshness freshness_;
  OnNewFile on_new_file_;
  Reading reading_;

  StreamRecord* stream_ = nullptr;
  std::optional<RecordingFold> fold_;
  std::optional<RoleFilter> filter_;
  EventSink* sink_ = nullptr;
};

}  // namespace gctail
