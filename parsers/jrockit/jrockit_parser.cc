#include "parsers/jrockit/jrockit_parser.h"

#include <algorithm>
#include <utility>

namespace gctail::jrockit {
namespace {

constexpr std::string_view kOldStop = "old collection phase ";
constexpr std::string_view kYoungStop = "nursery collection pause time: ";

// Collections that overlap may be written out of order. If the uptime falls by more than this, a new run began.
constexpr Nanos kUptimeSlack = kSecond;

constexpr std::string_view kNoise[] = {
    // The header and its legend
    "<",
    "-",
    "Running ",
    "Prefetch distance",
    "run with ",
    "Run with ",
    // Notes on a collection. Threads that wait for memory wait for its pause.
    "Changing GC strategy",
    "(pause includes ",
    "Threads waited for memory",
    "Thread \"",
    "total mark time",
    "total sweep time",
    // The report at exit
    "Memory usage report",
    "young collections",
    "old collections",
    "Young collections",
    "Old collections",
    "number of ",
    "total promoted",
    "max promoted",
    "total GC time",
    "mean GC time",
    "maximum GC Pauses",
};

bool is_noise(const Cursor& cursor) {
  return cursor.done() || std::ranges::any_of(kNoise, [&](std::string_view text) { return cursor.sees(text); });
}

bool starts_run(const Cursor& cursor) { return cursor.sees("GC strategy: ") || cursor.sees("GC mode: "); }

bool is_phase(const Cursor& cursor) { return cursor.sees("[pau]") || cursor.sees("[con]") || cursor.sees("[---]"); }

}  // namespace

bool JRockitParser::claims(std::string_view line) {
  Cursor cursor(line);
  const MessagePrefix prefix = read_prefix(cursor);
  if (prefix.module == Module::memory) return starts_run(cursor) || read_summary(cursor);
  return prefix.module == Module::gcpause && (is_phase(cursor) || cursor.sees(kOldStop) || cursor.sees(kYoungStop));
}

Outcome JRockitParser::parse(std::string_view line, EventSink& sink) {
  Cursor cursor(line);
  const MessagePrefix prefix = read_prefix(cursor);
  if (prefix.module == Module::other) return Outcome::foreign;
  if (prefix.debug) return Outcome::ignored;
  const Outcome outcome =
      prefix.module == Module::memory ? read_memory(prefix, cursor, sink) : read_gcpause(prefix, cursor, sink);
  return outcome == Outcome::foreign && is_noise(cursor) ? Outcome::ignored : outcome;
}

void JRockitParser::flush(EventSink& sink) {
  if (!has_summaries_) stops_[Generation::old].release(sink);
}

void JRockitParser::cross(Seam seam, EventSink& sink) {
  for (Numbering& ids : ids_.items) ids.cross(seam);
  if (seam == Seam::rotation) return;
  stops_[Generation::old].release(sink);
  stops_ = {};
}

Outcome JRockitParser::read_memory(const MessagePrefix& prefix, Cursor cursor, EventSink& sink) {
  if (is_digit(cursor.peek())) {
    const auto summary = read_summary(cursor);
    if (!summary) return Outcome::unrecognised;
    emit_collection(prefix, *summary, sink);
  } else if (starts_run(cursor)) {
    stops_[Generation::old].release(sink);  // The last run may have ended within a collection.
    stops_ = {};
    has_summaries_ = true;
    start_run(prefix.stamp(), sink);
  } else if (cursor.eat("heap size: ") || cursor.eat("Heap size: ")) {
    const auto initial = cursor.size();
    const auto maximum = cursor.eat(", maximal heap size: ") ? cursor.size() : std::nullopt;
    sink.on(JvmInfo{.at = prefix.stamp(), .heap_max = maximum, .heap_initial = initial});
  } else if (cursor.sees("Throwing OutOfMemory")) {
    sink.on(Failure{.at = prefix.stamp(), .type = FailureType::out_of_memory});
  } else {
    return Outcome::foreign;
  }
  return Outcome::parsed;
}

Outcome JRockitParser::read_gcpause(const MessagePrefix& prefix, Cursor cursor, EventSink& sink) {
  if (is_phase(cursor)) return read_phase(prefix, cursor, sink);
  if (cursor.eat(kOldStop)) return read_old_stop(prefix, cursor, sink);
  if (!cursor.eat(kYoungStop)) return Outcome::foreign;
  const auto duration = cursor.duration();
  if (!duration) return Outcome::unrecognised;
  list_young(prefix.stamp(), *duration, sink);
  return Outcome::parsed;
}

// "4-0 pause time: 19.250000 ms, (start time: 14.390 s)". Phase 1 begins a collection and phase 0 ends it.
Outcome JRockitParser::read_old_stop(const MessagePrefix& prefix, Cursor cursor, EventSink& sink) {
  const std::string_view phases = cursor.until(' ').value_or("");
  const auto duration = cursor.eat("pause time: ") ? cursor.duration() : std::nullopt;
  if (!duration) return Outcome::unrecognised;
  const auto start = cursor.skip_past("start time: ") ? cursor.duration() : std::nullopt;
  Pause pause{.at = prefix.stamp(start ? std::optional(*start + *duration) : std::nullopt),
              .kind = phases == "1-0" ? PauseKind::full : PauseKind::cycle,
              .duration = *duration};
  if (phases == "1") pause.type = PauseType::find("OC:Initial");
  if (phases.starts_with('4')) pause.type = PauseType::find("OC:Main");
  identify(pause.at, sink);
  if (phases.starts_with('1')) start_old(sink);
  stops_[Generation::old].add(pause, sink);
  flush(sink);
  return Outcome::parsed;
}

// "[pau]     2.250 ms (14.100000-14.102000)  OC:Initial"
Outcome JRockitParser::read_phase(const MessagePrefix& prefix, Cursor cursor, EventSink& sink) {
  const bool is_stop = cursor.sees("[pau]");
  const bool is_whole = cursor.sees("[---]");
  cursor.skip_past("]");
  cursor.skip_spaces();
  const auto duration = cursor.duration();
  const auto end = cursor.skip_past("-") ? cursor.decimal(kSecond) : std::nullopt;
  if (!duration || !cursor.skip_past(")")) return Outcome::unrecognised;
  cursor.skip_spaces();
  const std::string_view name = cursor.until(' ').value_or(cursor.rest());
  const auto phase = Phase::find(name);
  if (is_whole && name == "OC") start_old(sink);
  if (name == "OC:PostGC") flush(sink);
  if (!is_stop && !phase) return Outcome::ignored;

  const Stamp at = prefix.stamp(end);
  identify(at, sink);
  if (!is_stop) {
    sink.on(Concurrent{.at = at, .phase = *phase, .duration = duration, .nested = true});
  } else if (name.starts_with("YC") && prefix.generation != Generation::old) {
    list_young(at, *duration, sink);
  } else {
    const PauseKind kind = name == "OC:Main" ? PauseKind::full : PauseKind::cycle;
    stops_[Generation::old].add({.at = at, .kind = kind, .type = PauseType::find_or_other(name), .duration = *duration},
                                sink);
  }
  return Outcome::parsed;
}

void JRockitParser::emit_collection(const MessagePrefix& prefix, const SummaryLine& summary, EventSink& sink) {
  const Stamp at = prefix.stamp(summary.end);
  const bool young = summary.generation == Generation::young;
  if (summary.end + kUptimeSlack < uptime_) start_run(at, sink);
  uptime_ = summary.end;
  has_summaries_ = true;
  if (prefix.number) ids_[summary.generation].advance(*prefix.number, sink);
  identify(at, sink);

  Memory memory{.at = at, .scope = young ? Scope::young : Scope::whole};
  memory.areas[Area::heap] = summary.heap;
  sink.on(memory);
  const PauseKind old_kind = summary.one_stop ? PauseKind::full : PauseKind::cycle;
  const Pause total{.at = at,
                    .kind = young ? PauseKind::young : old_kind,
                    .duration = summary.paused,
                    .heap = summary.heap,
                    .estimated = !summary.one_stop};
  stops_[summary.generation].settle(total, summary.start, sink);
  if (summary.one_stop) return;
  sink.on(Concurrent{.at = at,
                     .phase = Phase::find_or_other("concurrent cycle"),
                     .duration = summary.end - summary.start,
                     .ends_cycle = true,
                     .adds_to_total = true});
}

// If the log has summaries, this line is passed over: the summary says more, and may come first.
void JRockitParser::list_young(const Stamp& at, Nanos duration, EventSink& sink) {
  if (has_summaries_) return;
  identify(at, sink);
  ListedStops& stops = stops_[Generation::young];
  stops = {};
  stops.add({.at = at, .duration = duration}, sink);
  stops.release(sink);
}

void JRockitParser::start_old(EventSink& sink) {
  flush(sink);
  stops_[Generation::old].abandon(sink);
}

void JRockitParser::start_run(Stamp at, EventSink& sink) {
  identified_ = false;
  uptime_ = 0;
  ids_ = {};
  at.gc_id.reset();
  sink.on(JvmStart{at});
  identify(at, sink);
}

void JRockitParser::identify(const Stamp& at, EventSink& sink) {
  if (!std::exchange(identified_, true)) sink.on(JvmInfo{.at = at, .collector = Collector::jrockit});
}

}  // namespace gctail::jrockit
