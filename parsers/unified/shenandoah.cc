#include "parsers/unified/shenandoah.h"

#include <algorithm>

#include "parsers/hotspot.h"
#include "parsers/unified/concurrent.h"
#include "parsers/unified/run.h"

namespace gctail::unified {
namespace {

// "Trigger: reason" or "Trigger (Young): reason"
Outcome trigger(Run& run, Line& line) {
  if (line.name.ends_with('(') && !line.rest.skip_past("): ")) return Outcome::unrecognised;
  run.shenandoah.trigger = shenandoah_cause(line.rest.rest());
  // The words are too common to select the format by.
  return Outcome::ignored;
}

Outcome cancelled(Run& run, Line& /*line*/) {
  run.shenandoah.cycle.needs_more = true;
  return Outcome::ignored;
}

void count_allocation(Shenandoah& state, const Usage& heap) {
  const Bytes before = heap.before.value_or(0);
  const Bytes last_after = std::clamp<Bytes>(state.last_after.value_or(before), 0, before);
  state.allocated = saturating_add(state.allocated, before - last_after);
  state.last_after = heap.after;
}

void emit_memory(Shenandoah& state, const Stamp& at, const Usage& heap, Scope scope, EventSink& sink) {
  Memory memory{.at = at, .scope = scope, .allocated = state.allocated};
  memory.areas[Area::heap] = heap;
  // Young cycles collect the garbage that the old generation's marking found, a part each.
  const bool lowers_live = scope == Scope::young && (state.old_marked || (state.live && heap.after < state.live));
  if (lowers_live || scope == Scope::whole) {
    memory.live = state.live = heap.after;
    state.old_marked = false;
  }
  state.allocated = 0;
  sink.on(memory);
}

void emit_cleanup(Shenandoah& state, Scope scope, EventSink& sink) {
  if (state.cycle.cleanup.after) emit_memory(state, state.cycle.at, state.cycle.cleanup, scope, sink);
  state.cycle.cleanup = {};
}

void emit_end(const Stamp& at, std::optional<Cause> cause, std::optional<Generation> generation, EventSink& sink) {
  static const Phase phase = Phase::find_or_other("Concurrent Cycle");
  sink.on(Concurrent{.at = at, .phase = phase, .cause = cause, .generation = generation, .ends_cycle = true});
}

void end_cycle(Shenandoah& state, const Stamp& at, EventSink& sink) {
  ShenandoahCycle& cycle = state.cycle;
  emit_cleanup(state, cycle.generation ? Scope::young : Scope::whole, sink);
  if (!cycle.ended) emit_end(at, cycle.cause, cycle.generation, sink);
  cycle.ended = true;
}

// Follows the cycle that the line is of, and gives the line's generation. The old generation's marking runs under the
// ids of other cycles.
std::optional<Generation> enter(Run& run, const Line& line, const Record& record) {
  identify(run, line, Collector::shenandoah);
  Shenandoah& state = run.shenandoah;
  if (state.cycle.at.gc_id != line.at.gc_id) {
    end_short_shenandoah_cycle(run, line.sink);
    emit_cleanup(state, Scope::partial, line.sink);
    state.cycle = {.at = line.at, .cause = state.trigger};
    state.trigger.reset();
  }
  const std::string_view first = record.qualifiers.empty() ? std::string_view{} : record.qualifiers.front();
  if (first == "Old" || first == "OLD") return Generation::old;
  if (first == "Young" || first == "YOUNG") state.cycle.generation = Generation::young;
  return state.cycle.generation;
}

// What a phase or a pause means for its cycle.
enum class Step : std::uint8_t { plain, opens, evacuates, updates_refs, cleans_up, ends };

void clean_up(Shenandoah& state, const Line& line, const Usage& heap, bool of_old) {
  if (!heap.after) return;
  count_allocation(state, heap);
  if (of_old) {
    emit_memory(state, line.at, heap, Scope::partial, line.sink);
    emit_end(line.at, state.cycle.cause, Generation::old, line.sink);
    state.old_marked = true;
    return;
  }
  state.cycle.at = line.at;
  state.cycle.cleanup = heap;
  if (state.cycle.refs_updated) end_cycle(state, line.at, line.sink);
}

void take(Step step, Shenandoah& state, const Line& line, const Record& record, bool of_old) {
  if (step == Step::evacuates) state.cycle.needs_more = true;
  if (!record.duration) return;
  if (step == Step::updates_refs) state.cycle.refs_updated = true;
  if (step == Step::cleans_up) clean_up(state, line, record.heap, of_old);
  if (step == Step::ends && !of_old && state.cycle.cleanup.after) end_cycle(state, line.at, line.sink);
}

template <Step Taken>
Outcome phase(Run& run, Line& line) {
  Record record;
  if (!read_record(line.rest, record)) return Outcome::unrecognised;
  Concurrent event = concurrent_event(line, record);
  event.generation = enter(run, line, record);
  event.cause = run.shenandoah.cycle.cause;
  event.adds_to_total = record.duration.has_value();
  // The thread that runs the phases waits for the pauses, so one that is still open has lost its end.
  run.pauses.open.clear();
  line.sink.on(event);
  take(Taken, run.shenandoah, line, record, event.generation == Generation::old);
  return Outcome::parsed;
}

Pause pause_event(Run& run, const Line& line, const Record& record, PauseKind kind) {
  const auto generation = enter(run, line, record);
  return {.at = line.at,
          .kind = kind,
          .type = PauseType::find(line.name.substr(line.name.find(' ') + 1)),
          .cause = run.shenandoah.cycle.cause,
          .generation = generation,
          .duration = record.duration.value_or(0),
          .heap = record.heap};
}

template <Step Taken>
Outcome pause(Run& run, Line& line) {
  Record record;
  if (!read_pause_record(line.rest, record)) return Outcome::unrecognised;
  if (Taken == Step::opens) follow_collections(run, line);
  Pause event = pause_event(run, line, record, PauseKind::cycle);
  if (record.is_start()) {
    begin_pause(run, line);
    return Outcome::parsed;
  }
  end_pause(run, event, line.sink);
  take(Taken, run.shenandoah, line, record, event.generation == Generation::old);
  return Outcome::parsed;
}

Outcome collect_in_pause(Run& run, const Line& line, const Record& record, Pause event) {
  if (record.is_start()) {
    begin_pause(run, line);
    return Outcome::parsed;
  }
  Shenandoah& state = run.shenandoah;
  end_pause(run, event, line.sink);
  if (!record.heap.after) return Outcome::parsed;
  count_allocation(state, record.heap);
  emit_memory(state, line.at, record.heap, event.generation && !state.cycle.upgraded ? Scope::young : Scope::whole,
              line.sink);
  return Outcome::parsed;
}

// The application ran out of memory during a cycle, which is finished in a pause.
Outcome degenerated(Run& run, Line& line) {
  Record record;
  if (!read_pause_record(line.rest, record)) return Outcome::unrecognised;
  Pause event = pause_event(run, line, record, PauseKind::full);
  if (!event.cause) event.cause = Cause::find("Allocation Failure");
  if (record.duration) fail_pause(run, line, FailureType::degenerated);
  return collect_in_pause(run, line, record, event);
}

Outcome upgraded(Run& run, Line& line) {
  enter(run, line, {});
  run.shenandoah.cycle.upgraded = true;
  return Outcome::parsed;
}

// It runs between cycles, and changes the committed size alone.
Outcome uncommit(Run& run, Line& line) {
  Record record;
  // JDK 25: " 11008K (32768K) 1.980ms", the size that was given back and the heap's capacity.
  if (!read_record(line.rest, record)) record.duration = final_duration(line.message);
  identify(run, line, Collector::shenandoah);
  line.sink.on(concurrent_event(line, record));
  if (record.heap.committed) {
    Memory memory{.at = line.at};
    memory.areas[Area::heap].committed = record.heap.committed;
    line.sink.on(memory);
  }
  return Outcome::parsed;
}

constexpr Rule kShenandoahRules[] = {
    {"Trigger: ", trigger, Needs::context},
    {"Trigger (", trigger, Needs::context},
    {"Cancelling GC: ", cancelled, Needs::context},
    {"Cancelling concurrent GC: ", cancelled, Needs::context},
    {"Cancelling GC: Upgrade To Full GC", upgraded},
    {"Cannot finish degeneration", upgraded},
    {"Degenerated GC upgrading to Full GC", upgraded},
    {"Pause Init Mark", pause<Step::opens>},
    {"Pause Final Mark", pause<Step::plain>},
    {"Pause Final Evac", pause<Step::ends>},
    {"Pause Init Update Refs", pause<Step::evacuates>},
    {"Pause Final Update Refs", pause<Step::updates_refs>},
    {"Pause Final Roots", pause<Step::ends>},
    {"Pause Verify Final Roots", pause<Step::plain>},
    {"Pause Init Traversal", pause<Step::opens>},
    {"Pause Final Traversal", pause<Step::updates_refs>},
    {"Pause Degenerated GC", degenerated},
    {"Concurrent reset", phase<Step::plain>},
    {"Concurrent reset bitmaps", phase<Step::plain>},
    {"Concurrent reset after collect", phase<Step::plain>},
    {"Concurrent remembered set scanning", phase<Step::plain>},
    {"Concurrent marking roots", phase<Step::plain>},
    {"Concurrent marking", phase<Step::plain>},
    {"Concurrent precleaning", phase<Step::plain>},
    {"Concurrent traversal", phase<Step::plain>},
    {"Concurrent thread roots", phase<Step::plain>},
    {"Concurrent weak references", phase<Step::plain>},
    {"Concurrent weak roots", phase<Step::plain>},
    {"Concurrent class unloading", phase<Step::plain>},
    {"Concurrent strong roots", phase<Step::plain>},
    {"Concurrent cleanup", phase<Step::cleans_up>},
    {"Concurrent evacuation", phase<Step::evacuates>},
    {"Concurrent Init Update Refs", phase<Step::evacuates>},
    {"Concurrent update references", phase<Step::evacuates>},
    {"Concurrent update thread roots", phase<Step::plain>},
    {"Concurrent Final Roots", phase<Step::ends>},
    {"Coalescing and filling", phase<Step::plain>},
    {"Coalescing and filling old regions", phase<Step::plain>},
    {"Cancel concurrent mark", phase<Step::evacuates>},
    {"Concurrent uncommit", uncommit, Needs::context},
};

}  // namespace

Outcome shenandoah_full(Run& run, Line& line, const Record& record) {
  Pause event = pause_event(run, line, record, PauseKind::full);
  if (!record.qualifiers.empty()) event.cause = Cause::find_or_other(record.qualifiers.front());
  return collect_in_pause(run, line, record, event);
}

void end_short_shenandoah_cycle(Run& run, EventSink& sink) {
  const ShenandoahCycle& cycle = run.shenandoah.cycle;
  if (cycle.cleanup.after && !cycle.needs_more) end_cycle(run.shenandoah, cycle.at, sink);
}

Rules shenandoah_rules() { return kShenandoahRules; }

}  // namespace gctail::unified
