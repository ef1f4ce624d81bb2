#include "parsers/legacy/safepoints.h"

#include <algorithm>
#include <array>

#include "parsers/legacy/run.h"
#include "parsers/legacy/tokens.h"

namespace gctail::legacy {
namespace {

template <std::size_t Size>
bool read_columns(Cursor& rest, std::array<std::int64_t, Size>& columns, std::int64_t unit) {
  rest.skip_spaces();
  if (!rest.eat('[')) return false;
  for (std::int64_t& column : columns) {
    rest.skip_spaces();
    const auto figure = rest.decimal(unit);
    if (!figure) return false;
    column = *figure;
  }
  rest.skip_spaces();
  return rest.eat(']');
}

std::optional<Safepoint> read_row(Cursor& cursor) {
  const std::string_view text = cursor.rest();
  const std::size_t bracket = text.find('[');
  if (bracket == std::string_view::npos || bracket == 0) return std::nullopt;
  Cursor rest(text.substr(bracket));
  std::array<std::int64_t, 3> threads{};
  std::array<Nanos, 5> times{};
  if (!read_columns(rest, threads, 1) || !read_columns(rest, times, kMillisecond)) return std::nullopt;
  cursor = rest;
  // The time to synchronise includes the first two columns, spinning and blocking.
  const auto [spin, block, sync, cleanup, work] = times;
  const Operation operation = Operation::find_or_other(text.substr(0, text.find_last_not_of(' ', bracket - 1) + 1));
  return Safepoint{.operation = operation,
                   .for_gc = is_collection(operation),
                   .duration = std::min(sync + cleanup + work, kMaxQuantity),
                   .reach = sync};
}

}  // namespace

void read_stopped_time(LegacyLine& line) {
  const auto duration = line.rest.duration();
  if (!duration) return line.mark_unrecognised();
  const auto reach = line.rest.eat(", Stopping threads took: ") ? line.rest.duration() : std::nullopt;
  follow_clock(line);
  line.mark_parsed();
  LegacyRun& run = line.run;
  const bool for_gc = run.safepoints.saw_pause || run.record.running();
  run.record.over = true;
  if (!run.record.open) release(run, line.sink);
  // A row is printed just before the line for the same stop.
  const bool counted = run.safepoints.has_table && !run.safepoints.has_lines;
  if (!counted) line.sink.on(Safepoint{.at = line.at, .for_gc = for_gc, .duration = *duration, .reach = reach});
  run.safepoints.has_lines = true;
  run.safepoints.saw_pause = false;
}

void read_application_time(LegacyLine& line) {
  const auto duration = line.rest.duration();
  if (!duration) return;
  follow_clock(line);
  line.mark_parsed();
  const std::array<Detail::Field, 1> values{{{"duration", Detail::Field::Unit::nanos, *duration}}};
  line.sink.on(Detail{line.at, "application_time", values});
}

bool is_safepoint_row(Cursor rest) { return read_row(rest).has_value(); }

bool read_safepoint_row(LegacyLine& line) {
  std::optional<Safepoint> safepoint = read_row(line.rest);
  if (!safepoint) return false;
  line.mark_ignored();
  if (line.run.safepoints.has_lines) return true;
  line.run.safepoints.has_table = true;
  // The stamp is the start. Rows come in batches, long after the records around them, so it is not the run's clock.
  if (line.at.uptime) safepoint->at.uptime = *line.at.uptime + safepoint->duration;
  line.mark_parsed();
  line.sink.on(*safepoint);
  return true;
}

}  // namespace gctail::legacy
