#include "parsers/unified/zgc_memory.h"

#include <algorithm>
#include <array>

#include "parsers/unified/run.h"

namespace gctail::unified {
namespace {

Bytes bounded(Bytes size) { return std::clamp<Bytes>(size, 0, kMaxQuantity); }

struct Row {
  Optional<Bytes> mark_start;
  Optional<Bytes> mark_end;
  Optional<Bytes> relocate_start;
  Optional<Bytes> relocate_end;
  bool of_heap = false;  // the heap's table has two more columns than a generation's
};

bool read_row(Cursor cursor, Row& row) {
  for (Optional<Bytes>* cell : {&row.mark_start, &row.mark_end, &row.relocate_start, &row.relocate_end}) {
    cursor.skip_spaces();
    if (cursor.eat("- ")) continue;
    *cell = cursor.size();
    if (!cursor.until(')')) return false;
  }
  cursor.skip_spaces();
  row.of_heap = !cursor.done();
  return true;
}

template <void (*Take)(Zgc&, const Line&, const Row&)>
Outcome row(Run& run, Line& line) {
  Row cells;
  if (!read_row(line.rest, cells)) return Outcome::unrecognised;
  identify(run, line, Collector::zgc);
  Take(run.zgc, line, cells);
  return Outcome::parsed;
}

void capacity(Zgc& zgc, const Line& /*line*/, const Row& cells) { zgc.heap.committed = cells.relocate_end; }

void used(Zgc& zgc, const Line& line, const Row& cells) {
  if (cells.of_heap || !line.generation) return;
  ZgcCycleSizes& sizes = zgc.cycle(line.of_minor_cycle, line.gc_id()).sizes;
  if (line.generation == Generation::old) {
    sizes.old_after = cells.relocate_end;
  } else {
    // A major cycle may collect the young generation twice.
    if (!sizes.young.before) sizes.young.before = cells.mark_start;
    sizes.young.after = cells.relocate_end;
  }
}

// Later columns of the young generation leave out what was promoted, which the old one's marking has not seen either.
void live(Zgc& zgc, const Line& line, const Row& cells) {
  ZgcCycleSizes& sizes = zgc.cycle(line.of_minor_cycle, line.gc_id()).sizes;
  (line.generation == Generation::young ? sizes.young_live : sizes.old_live) = cells.mark_end;
}

template <Optional<Bytes> ZgcHeap::* Sum>
void add(Zgc& zgc, const Line& /*line*/, const Row& cells) {
  Optional<Bytes>& sum = zgc.heap.*Sum;
  if (cells.relocate_end) sum = bounded(sum.value_or(0)) + *cells.relocate_end;
}

// In the banner, and with each table.
Outcome max_capacity(Run& run, Line& line) {
  const auto size = line.rest.size();
  if (!size) return Outcome::unrecognised;
  if (size != run.zgc.heap.max) line.sink.on(JvmInfo{.at = line.at, .heap_max = size});
  run.zgc.heap.max = size;
  return Outcome::parsed;
}

// One generation's figures are logged, and the other holds the rest of the heap.
void split_heap(Memory& memory, const ZgcCycleSizes& sizes, bool minor) {
  const Usage& heap = memory.areas[Area::heap];
  const auto split = [](Bytes whole, Optional<Bytes> part, Optional<Bytes>& one, Optional<Bytes>& other) {
    if (!part) return;
    one = std::min(bounded(*part), whole);
    other = whole - *one;
  };
  Usage& young = memory.areas[Area::young];
  Usage& old = memory.areas[Area::old];
  split(heap.before.value_or(0), sizes.young.before, young.before, old.before);
  if (minor) {
    split(heap.after.value_or(0), sizes.young.after, young.after, old.after);
  } else {
    split(heap.after.value_or(0), sizes.old_after, old.after, young.after);
  }
}

constexpr Rule kZgcMemoryRules[] = {
    {"Capacity:", row<capacity>},
    {"Used: ", row<used>},
    {"Live:", row<live>},
    {"Reclaimed:", row<add<&ZgcHeap::reclaimed>>},
    {"Promoted:", row<add<&ZgcHeap::promoted>>},
    {"Max Capacity: ", max_capacity, Needs::context},
};

}  // namespace

Memory ZgcHeap::end_cycle(const Stamp& at, const Usage& heap, const ZgcCycleSizes& sizes, bool minor) {
  Memory memory{.at = at, .scope = minor ? Scope::young : Scope::whole, .promoted = promoted};
  memory.areas[Area::heap] = {heap.before, heap.after, committed};
  memory.areas[Area::metaspace] = metaspace;
  split_heap(memory, sizes, minor);
  if (!minor && sizes.old_live) memory.live = bounded(*sizes.old_live) + bounded(sizes.young_live.value_or(0));

  const Bytes before = heap.before.value_or(0);
  const Bytes after = heap.after.value_or(0);
  // Without the tables, the fall of the heap is the least that was reclaimed, unless other cycles have claimed it.
  const Bytes freed = bounded(reclaimed.value_or(sizes.overlapped ? 0 : before - after));
  const Bytes allocated = after - bounded(last_after.value_or(before)) + freed - bounded(unreported);
  memory.allocated = bounded(allocated);
  unreported = reclaimed && minor ? bounded(-allocated) : 0;

  last_after = after;
  reclaimed.reset();
  promoted.reset();
  committed.reset();
  metaspace = {};
  return memory;
}

Rules zgc_memory_rules() { return kZgcMemoryRules; }

}  // namespace gctail::unified
