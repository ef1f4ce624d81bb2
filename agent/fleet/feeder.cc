#include "agent/fleet/feeder.h"

#include <algorithm>

#include "agent/line_parser.h"
#include "base/log.h"

namespace gctail {

void Feeder::on_origin(const tail::Origin& origin) {
  auto& streams = log_.edit().streams;
  const auto found = std::ranges::find(streams, origin.stream, &StreamRecord::number);
  StreamRecord& stream = found != streams.end() ? *found : streams.emplace_back(StreamRecord{.number = origin.stream});
  reading_.written_by = origin.written_by;
  select(stream);
  if (stream.in_history == origin.history) return;
  // A pause that the parser still holds when history ends was written as history, and must not be counted.
  stream.parser.flush(*sink_);
  stream.parser.drop_held_collections();
  stream.in_history = origin.history;
  select(stream);
}

void Feeder::on_lines(Lines lines) {
  fold_->count_lines(std::ssize(lines));
  const Notices known = stream_->parser.notices();
  parse_lines(stream_->parser, lines, *sink_);
  for (const Notice notice : values_of<Notice>()) {
    if (!stream_->parser.notices()[notice] || known[notice]) continue;
    log::warn(explanation_of(notice), {{"log", log_->family}});
  }
}

void Feeder::on_dropped_line(std::string_view head) {
  fold_->count_lines(1);
  drop_line(stream_->parser, head, *sink_);
}

void Feeder::on_seam(bool bytes_lost) {
  stream_->parser.cross(bytes_lost ? Seam::gap : Seam::rotation, *sink_);
  if (stream_->number == 0 && on_new_file_) on_new_file_(destination_.totals.edit().run.ending, bytes_lost);
  // The part of history that was skipped must not pass for a time without pauses.
  if (bytes_lost && stream_->in_history) destination_.timeline_writer.forget();
}

void Feeder::on_stream_end(std::size_t number) {
  auto& streams = log_.edit().streams;
  const auto found = std::ranges::find(streams, number, &StreamRecord::number);
  if (found == streams.end()) return;
  select(*found);
  found->parser.flush(*sink_);
  *found = {.number = number};
}

void Feeder::flush(Optional<Nanos> written_by) {
  reading_.written_by = written_by;
  for (StreamRecord& stream : log_.edit().streams) {
    select(stream);
    stream.parser.flush(*sink_);
  }
  destination_.totals.edit().slow_pauses.settle();
}

void Feeder::select(StreamRecord& stream) {
  stream_ = &stream;
  reading_.freshness = stream.in_history ? Freshness::history : freshness_;
  reading_.is_side_stream = stream.number != 0;
  reading_.sees_process = destination_.sees_process && !reading_.is_side_stream;
  // Any stream but the first comes from another JVM, whose uptimes do not fit this timeline.
  fold_.emplace(destination_.totals.edit(), stream.heap_flow, reading_,
                stream.number == 0 ? &destination_.timeline_writer : nullptr);
  sink_ = &filter_.emplace(destination_.role, destination_.evidence, *fold_).sink();
}

}  // namespace gctail
