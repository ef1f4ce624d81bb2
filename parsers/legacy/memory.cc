// Turns the sizes that a record states into one Memory event whose areas add up.
#include <algorithm>

#include "parsers/collectors/serial.h"
#include "parsers/hotspot.h"
#include "parsers/legacy/run.h"

namespace gctail::legacy {
namespace {

using MaybeSize = Optional<Bytes>;

MaybeSize sum(MaybeSize a, MaybeSize b) { return a && b ? MaybeSize(saturating_add(*a, *b)) : std::nullopt; }

[[gnu::always_inline]] inline Usage rest_of(const Usage& whole, const Usage& part) {
  return {size_less(whole.before, part.before), size_less(whole.after, part.after),
          size_less(whole.committed, part.committed)};
}

MaybeSize at_most(MaybeSize figure, MaybeSize limit) { return figure && limit ? std::min(figure, limit) : figure; }

// G1 counts eden and survivors in whole regions, and the heap in bytes. Eden's capacity is a target, which the heap
// need not have room for.
void join_young_spaces(Memory& memory) {
  const Usage& heap = memory.areas[Area::heap];
  Usage& eden = memory.areas[Area::eden];
  Usage& survivor = memory.areas[Area::survivor];
  survivor.after = at_most(survivor.after, heap.after);
  eden.before = at_most(eden.before, size_less(heap.before, survivor.before));
  eden.committed = at_most(eden.committed, size_less(heap.committed, heap.after));
  memory.areas[Area::young] = {at_most(sum(eden.before, survivor.before), heap.before), sum(eden.after, survivor.after),
                               sum(eden.committed, survivor.after)};
}

void derive_areas(Memory& memory, bool one_after_the_other) {
  if (memory.areas[Area::eden].before) join_young_spaces(memory);
  const Usage& heap = memory.areas[Area::heap];
  Usage& young = memory.areas[Area::young];
  Usage& old = memory.areas[Area::old];
  if (!young.before) {
    young = rest_of(heap, old);
  } else if (!old.before) {
    old = rest_of(heap, young);
  } else if (one_after_the_other) {
    join_collections_in_turn(memory);
  }
}

}  // namespace

void emit_memory(LegacyRun& run, EventSink& sink) {
  PauseRecord& record = run.record;
  Memory& memory = record.memory;
  record.memory_due = false;
  memory.at = record.pause.at;
  // A pause of a CMS cycle states sizes only for a young collection inside it.
  const bool of_scavenge = record.pause.kind == PauseKind::cycle && record.dialect == Dialect::generational;
  memory.scope = of_scavenge ? Scope::young : scope_of(record.pause.kind);
  derive_areas(memory, run.collector != Collector::parallel && memory.scope != Scope::young);
  run.collectors.complete(run.collector, record.pause, memory);
  sink.on(memory);
}

}  // namespace gctail::legacy
