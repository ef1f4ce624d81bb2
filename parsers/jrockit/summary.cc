#include "parsers/jrockit/summary.h"

namespace gctail::jrockit {
namespace {

std::optional<Generation> read_generation(Cursor& cursor) {
  if (cursor.eat("GC ") || cursor.eat("OC ")) return Generation::old;
  for (const std::string_view name :
       {"YC ", "Nursery GC ", "nursery GC ", "parallel nursery GC ", "Parallel nursery GC "}) {
    if (cursor.eat(name)) return Generation::young;
  }
  return std::nullopt;
}

// Before R27, only the times show whether an old collection was one stop. Its uptimes are rounded and a little wider.
bool fills(Nanos paused, Nanos elapsed) { return elapsed <= paused + paused / 10 + 2 * kMillisecond; }

}  // namespace

std::optional<SummaryLine> read_summary(Cursor cursor) {
  const auto start = cursor.decimal(kSecond);
  const auto end = cursor.eat('-') ? cursor.decimal(kSecond) : std::nullopt;
  if (!start || !cursor.eat(": ")) return std::nullopt;
  const auto generation = read_generation(cursor);
  const auto before = cursor.size();
  const auto after = cursor.eat("->") ? cursor.size() : std::nullopt;
  const auto committed = cursor.eat(" (") ? cursor.size() : std::nullopt;
  if (!generation || !before || !after || !committed || !cursor.eat("), ")) return std::nullopt;
  const bool is_sum = cursor.skip_past("sum of pauses ");
  const auto paused = cursor.duration();
  if (!paused) return std::nullopt;
  const auto longest = cursor.eat(", longest pause ") ? cursor.duration() : std::nullopt;

  SummaryLine summary{*generation, *start, end.value_or(*start + *paused), {before, after, committed}, *paused};
  if (summary.end < summary.start) return std::nullopt;
  if (generation == Generation::old) {
    summary.one_stop = longest ? longest == paused : !is_sum && fills(*paused, summary.end - summary.start);
  }
  return summary;
}

}  // namespace gctail::jrockit
