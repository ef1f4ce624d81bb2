#include "parsers/legacy/shenandoah.h"

#include "parsers/hotspot.h"
#include "parsers/legacy/run.h"
#include "parsers/legacy/tokens.h"

namespace gctail::legacy {
namespace {

// Returns the words before the qualifiers and figures.
std::string_view name_at(const Cursor& rest) {
  constexpr std::size_t kLongest = 48;
  const std::string_view text = rest.rest().substr(0, kLongest);
  const std::string_view name = text.substr(0, text.find_first_of("(,]0123456789"));
  return name.substr(0, name.find_last_not_of(' ') + 1);
}

// Passes the name and its qualifiers, and says whether this is the line that announces a start.
bool read_start(Cursor& rest, std::string_view name) {
  rest.advance(name.size());
  while (rest.eat(" (") && read_parenthesised(rest)) {
  }
  return rest.eat(", start]");
}

// Returns the cause that the last "Trigger" line gave, until its cycle has ended.
std::optional<Cause> running_cause(const LegacyLine& line) {
  const ShenandoahCycle& cycle = line.run.collectors.shenandoah.cycle;
  return cycle.ended ? std::nullopt : cycle.cause;
}

// Tells the collector of a pause or a phase that begins. These logs have no ids, so only names show a new cycle.
void begin_step(LegacyLine& line, std::string_view name, bool begins_cycle) {
  Shenandoah& state = line.run.collectors.shenandoah;
  if (begins_cycle || name == "Concurrent uncommit") state.end_short_cycle(line.sink);
  if (begins_cycle) state.begin_cycle(line.run.last_stamp, running_cause(line), line.sink);
  if (name == "Concurrent evacuation" || name == "Pause Init Update Refs") state.cycle.needs_more = true;
  if (name == "Pause Final Update Refs" || name == "Pause Final Traversal") state.cycle.refs_updated = true;
  if (name == "Pause Final Evac") state.end_cycle(line.run.last_stamp, line.sink);
}

}  // namespace

bool read_shenandoah_pause(LegacyLine& line) {
  constexpr std::string_view kPause = "Pause ";
  const std::string_view name = name_at(line.rest);
  if (name.size() <= kPause.size()) return false;
  const auto type = PauseType::find(name.substr(kPause.size()));
  const bool full = name == "Pause Full";
  if (!type && !full) return false;
  follow_clock(line);
  identify(line, Collector::shenandoah);
  ShenandoahLines& state = line.run.shenandoah;
  PauseRecord& record = line.run.record;
  const bool starts = read_start(line.rest, name);
  const bool repeats = !starts && state.started && record.open && record.pause.type == type;
  state.started = starts;
  if (repeats) return true;

  const bool degenerated = name == "Pause Degenerated GC";
  begin_step(line, name, full || degenerated || name == "Pause Init Mark" || name == "Pause Init Traversal");
  line.run.background.reset();
  begin_pause(line, Dialect::shenandoah, full || degenerated ? PauseKind::full : PauseKind::cycle);
  record.pause.type = type;
  record.pause.cause = running_cause(line);
  if (degenerated) {
    record.pause.cause = Cause::find("Allocation Failure");
    fail(line, FailureType::degenerated);
  }
  return true;
}

bool read_shenandoah_phase(LegacyLine& line) {
  const std::string_view name = name_at(line.rest);
  const auto phase = Phase::find(name);
  if (!phase) return false;
  follow_clock(line);
  identify(line, Collector::shenandoah);
  // One thread runs the phases and waits for the pauses, so a pause that is still open has lost its end.
  abandon(line.run, line.sink);
  begin_step(line, name, name == "Concurrent reset");
  line.run.shenandoah.heap = {};
  if (read_start(line.rest, name)) {
    line.sink.on(
        Concurrent{.at = line.at, .phase = *phase, .progress = Progress::started, .cause = running_cause(line)});
  } else {
    line.run.background = phase;
  }
  return true;
}

void end_shenandoah_phase(LegacyLine& line, Phase phase, Nanos duration) {
  const Usage& heap = line.run.shenandoah.heap;
  const Stamp& at = line.run.last_stamp;
  const bool uncommits = phase.name() == "concurrent_uncommit";
  line.sink.on(Concurrent{
      .at = at, .phase = phase, .cause = running_cause(line), .duration = duration, .adds_to_total = !uncommits});
  if (!heap.after) return;
  if (phase.name() == "concurrent_cleanup") line.run.collectors.shenandoah.clean_up(at, heap, line.sink);
  if (uncommits) {
    Memory memory{.at = at};
    memory.areas[Area::heap].committed = heap.committed;
    line.sink.on(memory);
  }
}

void end_short_shenandoah_cycle(LegacyLine& line) { line.run.collectors.shenandoah.end_short_cycle(line.sink); }

void read_shenandoah_trigger(LegacyLine& line) {
  line.run.collectors.shenandoah.begin_cycle(line.run.last_stamp, shenandoah_cause(line.rest.rest()), line.sink);
  line.rest.advance(line.rest.left());
  line.mark_parsed();
}

void read_shenandoah_workers(LegacyLine& line) {
  const auto used = line.rest.integer();
  const auto available = line.rest.eat(" of ") ? line.rest.integer() : std::nullopt;
  if (!used || !available || !line.rest.eat(" workers for ")) return;
  line.sink.on(Workers{line.run.last_stamp, Phase::find(line.rest.rest()), *used, available});
  line.mark_parsed();
}

}  // namespace gctail::legacy
