// Carries the lines of one turn of reading to their stream's parser, and the events on to the totals.
#pragma once

#include <optional>
#include <vector>

#include "agent/checkpoint/records.h"
#include "agent/log_role.h"
#include "analysis/recording_fold.h"
#include "tail/follow/follow_sink.h"

namespace gctail {

// Where a log's events go, and as what.
struct Destination {
  Totals& totals;
  History& history;
  LogRole role = LogRole::only_log;
  Nanos now = 0;
};

class Feeder final : public tail::FollowSink {
 public:
  // `freshness` is that of the lines that are not history.
  Feeder(std::vector<StreamRecord>& streams, const Destination& destination, Freshness freshness);
  Feeder(const Feeder&) = delete;
  Feeder& operator=(const Feeder&) = delete;
  ~Feeder() override { settle_line_count(); }

  void on_origin(const tail::Origin& origin) override;
  void on_line(std::string_view line) override { on_lines({&line, 1}); }
  void on_lines(Lines lines) override;
  void on_dropped_line(std::string_view head) override;
  void on_seam(bool bytes_lost) override;
  void on_stream_end(std::size_t number) override;

  // Releases what the parsers hold in case more follows.
  void flush(Optional<Nanos> written_by);
  // Whether anything happened that a checkpoint must record.
  bool was_fed() const { return stream_ != nullptr; }

 private:
  void select(StreamRecord& stream);
  void settle_line_count();

  std::vector<StreamRecord>& streams_;
  const Destination& destination_;
  Freshness freshness_;
  Reading reading_;

  StreamRecord* stream_ = nullptr;
  std::optional<RecordingFold> fold_;
  std::optional<RoleFilter> filter_;
  EventSink* sink_ = nullptr;
  std::int64_t lines_ = 0;
};

}  // namespace gctail
