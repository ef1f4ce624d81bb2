#include "parsers/legacy/shenandoah.h"

#include "parsers/hotspot.h"
#include "parsers/legacy/run.h"
#include "parsers/legacy/tokens.h"

namespace gctail::legacy {
namespace {

// The words before the qualifiers and figures.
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

void end_cycle(Line& line) {
  Shenandoah& state = line.run.shenandoah;
  emit_cycle_end(line.run.last_stamp, state.cause, line.sink);
  state = {};
}

void clean_up(Line& line) {
  Shenandoah& state = line.run.shenandoah;
  Memory memory{.at = line.run.last_stamp, .scope = state.refs_updated ? Scope::whole : Scope::partial};
  memory.areas[Area::heap] = state.heap;
  line.sink.on(memory);
  state.after_first = state.heap.after;
  if (state.refs_updated) end_cycle(line);
}

}  // namespace

bool read_shenandoah_pause(Line& line) {
  constexpr std::string_view kPause = "Pause ";
  const std::string_view name = name_at(line.rest);
  if (name.size() <= kPause.size()) return false;
  const auto type = PauseType::find(name.substr(kPause.size()));
  const bool full = name == "Pause Full";
  if (!type && !full) return false;
  follow_clock(line);
  identify(line, Collector::shenandoah);
  Shenandoah& state = line.run.shenandoah;
  Record& record = line.run.record;
  const bool starts = read_start(line.rest, name);
  const bool repeats = !starts && state.started && record.open && record.pause.type == type;
  state.started = starts;
  if (repeats) return true;

  const bool degenerated = name == "Pause Degenerated GC";
  if (name == "Pause Init Mark" || name == "Pause Final Evac") end_short_shenandoah_cycle(line);
  state.after_first.reset();
  state.refs_updated = name == "Pause Final Update Refs" || name == "Pause Final Traversal";
  state.started = starts;
  line.run.background.reset();
  begin_pause(line, Dialect::shenandoah, full || degenerated ? PauseKind::full : PauseKind::cycle);
  record.pause.type = type;
  record.pause.cause = state.cause;
  if (degenerated) {
    record.pause.cause = Cause::find("Allocation Failure");
    fail(line, FailureType::degenerated);
  }
  return true;
}

bool read_shenandoah_phase(Line& line) {
  const std::string_view name = name_at(line.rest);
  const auto phase = Phase::find(name);
  if (!phase) return false;
  follow_clock(line);
  identify(line, Collector::shenandoah);
  Shenandoah& state = line.run.shenandoah;
  // One thread runs the phases and waits for the pauses, so a pause that is still open has lost its end.
  abandon(line.run, line.sink);
  if (name == "Concurrent evacuation") state.after_first.reset();
  if (name == "Concurrent reset" || name == "Concurrent uncommit") end_short_shenandoah_cycle(line);
  state.heap = {};
  if (read_start(line.rest, name)) {
    line.sink.on(Concurrent{.at = line.at, .phase = *phase, .progress = Progress::started, .cause = state.cause});
  } else {
    line.run.background = phase;
  }
  return true;
}

void end_shenandoah_phase(Line& line, Phase phase, Nanos duration) {
  const Shenandoah& state = line.run.shenandoah;
  const Stamp& at = line.run.last_stamp;
  const bool uncommits = phase.name() == "concurrent_uncommit";
  line.sink.on(
      Concurrent{.at = at, .phase = phase, .cause = state.cause, .duration = duration, .adds_to_total = !uncommits});
  if (!state.heap.after) return;
  if (phase.name() == "concurrent_cleanup") clean_up(line);
  if (uncommits) {
    Memory memory{.at = at};
    memory.areas[Area::heap].committed = state.heap.committed;
    line.sink.on(memory);
  }
}

void end_short_shenandoah_cycle(Line& line) {
  if (!line.run.shenandoah.after_first) return;
  line.sink.on(Memory{.at = line.run.last_stamp, .live = line.run.shenandoah.after_first});
  end_cycle(line);
}

void read_shenandoah_trigger(Line& line) {
  end_short_shenandoah_cycle(line);
  line.run.shenandoah.cause = shenandoah_cause(line.rest.rest());
  line.rest.advance(line.rest.left());
  line.understood();
}

void read_shenandoah_workers(Line& line) {
  const auto used = line.rest.integer();
  const auto available = line.rest.eat(" of ") ? line.rest.integer() : std::nullopt;
  if (!used || !available || !line.rest.eat(" workers for ")) return;
  line.sink.on(Workers{line.run.last_stamp, Phase::find(line.rest.rest()), *used, available});
  line.understood();
}

}  // namespace gctail::legacy
