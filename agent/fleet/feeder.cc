#include "agent/fleet/feeder.h"

#include <algorithm>
#include <utility>

#include "agent/line_parser.h"

namespace gctail {

Feeder::Feeder(std::vector<StreamRecord>& streams, const Destination& destination, Freshness freshness)
    : streams_(streams), destination_(destination), freshness_(freshness), reading_{.now = destination.now} {}

void Feeder::on_origin(const tail::Origin& origin) {
  const auto found = std::ranges::find(streams_, origin.stream, &StreamRecord::number);
  StreamRecord& stream =
      found != streams_.end() ? *found : streams_.emplace_back(StreamRecord{.number = origin.stream});
  reading_.written_by = origin.written_by;
  select(stream);
  if (stream.in_history == origin.history) return;
  // A pause that was complete at the boundary belongs to the side that it was written on.
  stream.parser.flush(*sink_);
  stream.in_history = origin.history;
  select(stream);
}

void Feeder::on_lines(Lines lines) {
  lines_ += std::ssize(lines);
  parse_lines(stream_->parser, lines, *sink_);
}

void Feeder::on_dropped_line(std::string_view head) {
  ++lines_;
  drop_line(stream_->parser, head, *sink_);
}

void Feeder::on_seam(bool bytes_lost) {
  stream_->parser.cross(bytes_lost ? Seam::gap : Seam::rotation, *sink_);
  // The part of history that was skipped must not pass for a time without pauses.
  if (bytes_lost && stream_->in_history) destination_.history.forget();
}

void Feeder::on_stream_end(std::size_t number) {
  const auto found = std::ranges::find(streams_, number, &StreamRecord::number);
  if (found == streams_.end()) return;
  select(*found);
  found->parser.flush(*sink_);
  *found = {.number = number};
}

void Feeder::flush(Optional<Nanos> written_by) {
  reading_.written_by = written_by;
  for (StreamRecord& stream : streams_) {
    select(stream);
    stream.parser.flush(*sink_);
  }
}

void Feeder::select(StreamRecord& stream) {
  settle_line_count();
  stream_ = &stream;
  reading_.freshness = stream.in_history ? Freshness::history : freshness_;
  // A side stream is another JVM, with another clock.
  fold_.emplace(destination_.totals, stream.heap_flow, reading_, stream.number == 0 ? &destination_.history : nullptr);
  sink_ = &filter_.emplace(destination_.role, *fold_).sink();
}

void Feeder::settle_line_count() {
  if (fold_) fold_->count_lines(std::exchange(lines_, 0));
}

}  // namespace gctail
