// Shenandoah's cycles, live set and allocation, with one generation or two. Only its cleanups state the heap's size:
//
//   cleanup 46M->44M       The first one frees the regions that held nothing but garbage.
//   evacuation, then the update of references
//   cleanup 51M->35M       The second one frees the regions that were evacuated, and leaves the live set.
//
// No line stands for the cycle. If there is nothing to evacuate, it ends with the first cleanup, and only what follows
// shows that. So the first cleanup is held, and each cycle gives one Memory event. Allocation is the growth of the heap
// from each cleanup to the next.
#pragma once

#include <algorithm>
#include <utility>

#include "model/events.h"
#include "parsers/hotspot.h"

namespace gctail {

struct ShenandoahCycle {
  Stamp at;  // This is the stamp of its last cleanup, once it has had one.
  std::optional<Cause> cause;
  std::optional<Generation> generation;
  Usage cleanup;              // These sizes have not been emitted yet.
  bool needs_more = false;    // It began to evacuate or was cancelled, so its first cleanup is not its end.
  bool refs_updated = false;  // The next cleanup is its end.
  bool ended = false;
  bool upgraded = false;  // A degenerated collection went on as a full one.

  void fields(auto& archive) {
    archive("at", at);
    archive("cause", cause);
    archive("generation", generation);
    archive("cleanup", cleanup);
    archive("needs_more", needs_more);
    archive("refs_updated", refs_updated);
    archive("ended", ended);
    archive("upgraded", upgraded);
  }
};

class Shenandoah {
 public:
  ShenandoahCycle cycle;  // The format notes here what its lines say about the running cycle.

  void start_with_empty_heap() { last_after_ = 0; }

  // A degenerated or full collection is a cycle of its own.
  void begin_cycle(const Stamp& at, std::optional<Cause> cause, EventSink& sink) {
    end_short_cycle(sink);
    emit_cleanup(Scope::partial, sink);
    cycle = {.at = at, .cause = cause};
  }

  void clean_up(const Stamp& at, const Usage& heap, EventSink& sink) {
    count_allocation(heap);
    cycle.at = at;
    cycle.cleanup = heap;
    if (cycle.refs_updated) end_cycle(at, sink);
  }

  // Ends the marking of the old generation, which runs beside the young cycles.
  void clean_up_old(const Stamp& at, const Usage& heap, EventSink& sink) {
    count_allocation(heap);
    emit(at, heap, Scope::partial, sink);
    sink.on(cycle_end(at, cycle.cause, Generation::old));
    old_marked_ = true;
  }

  // Call this for a step that only comes last in a cycle.
  void end_cycle(const Stamp& at, EventSink& sink) {
    if (!cycle.cleanup.after) return;
    emit_cleanup(cycle.generation ? Scope::young : Scope::whole, sink);
    if (!std::exchange(cycle.ended, true)) sink.on(cycle_end(at, cycle.cause, cycle.generation));
  }

  // Call this for a line that comes between cycles. It ends the last one if its first cleanup was all that it needed.
  void end_short_cycle(EventSink& sink) {
    if (!cycle.needs_more) end_cycle(cycle.at, sink);
  }

  void complete(const Pause& pause, Memory& memory) {
    if (pause.generation && !cycle.upgraded) memory.scope = Scope::young;
    count_allocation(memory.areas[Area::heap]);
    add_figures(memory);
  }

  void fields(auto& archive) {
    archive("cycle", cycle);
    archive("last_after", last_after_);
    archive("allocated", allocated_);
    archive("live", live_);
    archive("old_marked", old_marked_);
  }

 private:
  void count_allocation(const Usage& heap) {
    const Bytes before = heap.before.value_or(0);
    allocated_ = saturating_add(allocated_, before - std::clamp<Bytes>(last_after_.value_or(before), 0, before));
    last_after_ = heap.after;
  }

  void add_figures(Memory& memory) {
    memory.allocated = std::exchange(allocated_, 0);
    // Each young cycle collects a part of the garbage that the old generation's marking found.
    const Optional<Bytes> after = memory.areas[Area::heap].after;
    const bool lowers_live = memory.scope == Scope::young && (old_marked_ || (live_ && after < live_));
    if (!lowers_live && memory.scope != Scope::whole) return;
    memory.live = live_ = after;
    old_marked_ = false;
  }

  void emit(const Stamp& at, const Usage& heap, Scope scope, EventSink& sink) {
    Memory memory{.at = at, .scope = scope};
    memory.areas[Area::heap] = heap;
    add_figures(memory);
    sink.on(memory);
  }

  void emit_cleanup(Scope scope, EventSink& sink) {
    if (cycle.cleanup.after) emit(cycle.at, std::exchange(cycle.cleanup, {}), scope, sink);
  }

  Optional<Bytes> last_after_;
  Bytes allocated_ = 0;  // This much has been allocated since the last Memory event.
  Optional<Bytes> live_;
  bool old_marked_ = false;  // The old generation's marking has ended, and no young cycle has ended since.
};

}  // namespace gctail
