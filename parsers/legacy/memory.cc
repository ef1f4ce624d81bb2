#include "parsers/legacy/memory.h"

#include <algorithm>

#include "parsers/legacy/run.h"

namespace gctail::legacy {
namespace {

using Figure = Optional<Bytes>;

Figure sum(Figure a, Figure b) { return a && b ? Figure(saturating_add(*a, *b)) : std::nullopt; }

// Each figure is rounded by itself, so a part can seem larger than the whole.
Figure remainder(Figure whole, Figure part) {
  return whole && part ? Figure(*whole - std::min(*whole, *part)) : std::nullopt;
}

[[gnu::always_inline]] inline Usage remainder(const Usage& whole, const Usage& part) {
  return {remainder(whole.before, part.before), remainder(whole.after, part.after),
          remainder(whole.committed, part.committed)};
}

Figure at_most(Figure figure, Figure limit) { return figure && limit ? std::min(figure, limit) : figure; }

// G1 counts eden and survivors in whole regions, and the heap in bytes. Eden's capacity is a target, which the heap
// need not have room for.
void join_young_spaces(Memory& memory) {
  const Usage& heap = memory.areas[Area::heap];
  Usage& eden = memory.areas[Area::eden];
  Usage& survivor = memory.areas[Area::survivor];
  survivor.after = at_most(survivor.after, heap.after);
  eden.before = at_most(eden.before, remainder(heap.before, survivor.before));
  eden.committed = at_most(eden.committed, remainder(heap.committed, heap.after));
  memory.areas[Area::young] = {at_most(sum(eden.before, survivor.before), heap.before), sum(eden.after, survivor.after),
                               sum(eden.committed, survivor.after)};
}

void derive_areas(Memory& memory, bool one_after_the_other) {
  if (memory.areas[Area::eden].before) join_young_spaces(memory);
  const Usage& heap = memory.areas[Area::heap];
  Usage& young = memory.areas[Area::young];
  Usage& old = memory.areas[Area::old];
  if (!young.before) {
    young = remainder(heap, old);
  } else if (!old.before) {
    old = remainder(heap, young);
  } else if (one_after_the_other) {
    // Each generation's sizes are from around its own collection, and the other's collection changed it too.
    const Figure old_before = remainder(heap.before, young.before);
    memory.promoted = remainder(old.before, old_before);
    old.before = old_before;
    young.after = remainder(heap.after, old.after);
  }
}

Scope scope_of(const Record& record) {
  switch (record.pause.kind) {
    case PauseKind::full: return Scope::whole;
    case PauseKind::mixed: return Scope::partial;
    case PauseKind::cycle: return record.dialect == Dialect::generational ? Scope::young : Scope::reading;
    case PauseKind::young: break;
  }
  return Scope::young;
}

}  // namespace

void emit_memory(Run& run, EventSink& sink) {
  Record& record = run.record;
  Memory& memory = record.memory;
  record.memory_due = false;
  memory.at = record.pause.at;
  memory.scope = scope_of(record);
  derive_areas(memory, run.collector != Collector::parallel && memory.scope != Scope::young);
  if (run.collector == Collector::cms) run.cms.complete(memory);
  if (run.collector == Collector::g1) run.g1.complete(memory);
  sink.on(memory);
}

}  // namespace gctail::legacy
