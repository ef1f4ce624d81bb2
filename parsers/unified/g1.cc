#include "parsers/unified/g1.h"

#include <algorithm>

#include "parsers/unified/concurrent.h"
#include "parsers/unified/run.h"

namespace gctail::unified {
namespace {

constexpr Area kRegionAreas[] = {Area::eden, Area::survivor, Area::old, Area::humongous, Area::archive};
constexpr Bytes kMaxRegionSize = 512 * kMiB;
constexpr std::int64_t kMaxRegions = std::int64_t{1} << 26;

// A region is a power of two of megabytes, and regions in use are nearly all full. So where enough of them hold the
// heap with little to spare, twice the size would leave them more than half empty.
Optional<Bytes> infer_region_size(const Memory& memory) {
  constexpr std::int64_t kEnoughRegions = 24;
  std::int64_t regions = 0;
  for (const Area area : kRegionAreas) {
    regions += std::clamp<std::int64_t>(memory.areas[area].before.value_or(0), 0, kMaxRegions);
  }
  const Bytes used = memory.areas[Area::heap].before.value_or(0);
  const bool all_counted = memory.areas[Area::eden].before && memory.areas[Area::humongous].before;
  if (!all_counted || regions < kEnoughRegions) return std::nullopt;
  for (Bytes size = kMiB; size <= kMaxRegionSize; size *= 2) {
    if (regions * size >= used) return regions * size / 4 * 3 <= used ? std::optional(size) : std::nullopt;
  }
  return std::nullopt;
}

void regions_to_bytes(Memory& memory, Optional<Bytes> region_size) {
  const Bytes size = std::clamp<Bytes>(region_size.value_or(0), 0, kMaxRegionSize);
  const auto scale = [&](Optional<Bytes>& count) {
    if (count) count = static_cast<Bytes>(std::min<std::uint64_t>(*count, kMaxRegions)) * size;
  };
#pragma GCC unroll 5
  for (const Area area : kRegionAreas) {
    Usage& usage = memory.areas[area];
    if (size == 0) usage = {};
    scale(usage.before);
    scale(usage.after);
    scale(usage.committed);
  }
  const Usage& eden = memory.areas[Area::eden];
  const Usage& survivor = memory.areas[Area::survivor];
  if (!eden.before || !eden.after || !survivor.before || !survivor.after) return;
  Usage& young = memory.areas[Area::young];
  young.before = *eden.before + *survivor.before;
  young.after = *eden.after + *survivor.after;
  if (eden.committed) young.committed = *eden.committed + *survivor.after;
}

// "13->0(16)". The target of eden is its size until the next collection; the survivors' is a limit for this one.
template <Area Part>
Outcome regions(Run& run, Line& line) {
  Cursor rest = look_ahead(line.rest);
  std::int64_t before = 0;
  std::int64_t after = 0;
  std::int64_t target = 0;
  if (!rest.read_integer(before) || !rest.eat("->") || !rest.read_integer(after)) return Outcome::unrecognised;
  const bool has_target = rest.eat('(') && rest.read_integer(target);
  identify(run, line, Collector::g1);
  Usage& usage = run.spaces.of(line.gc_id()).areas[Part];
  usage.before = before;
  usage.after = after;
  if (Part == Area::eden && has_target) usage.committed = target;
  run.spaces.count_regions = true;
  line.sink.on(Regions{line.at, Part, before, after, has_target ? std::optional(target) : std::nullopt});
  return Outcome::parsed;
}

// In the heap summaries of level debug: "region size 1024K, 7 young (7168K), 0 survivors (0K)"
Outcome stated_region_size(Run& run, Line& line) {
  const auto size = line.rest.size();
  if (!size || size == run.g1.region_size) return Outcome::ignored;
  run.g1.region_size = size;
  line.sink.on(JvmInfo{.at = line.at, .region_size = size});
  return Outcome::parsed;
}

Outcome to_space_exhausted(Run& run, Line& line) {
  identify(run, line, Collector::g1);
  fail_pause(run, line, FailureType::evacuation);
  return Outcome::parsed;
}

enum class Extent : std::uint8_t { cycle, phase, part_of_phase };

template <Extent Of>
Outcome concurrent(Run& run, Line& line) {
  Record record;
  if (!read_record(line.rest, record)) return Outcome::unrecognised;
  identify(run, line, Collector::g1);
  Concurrent event = concurrent_event(line, record);
  event.ends_cycle = event.adds_to_total = Of == Extent::cycle && record.duration;
  event.nested = Of == Extent::part_of_phase;
  line.sink.on(event);
  return Outcome::parsed;
}

template <Progress Turn>
Outcome marking_turn(Run& run, Line& line) {
  identify(run, line, Collector::g1);
  line.sink.on(Concurrent{.at = line.at, .phase = Phase::find_or_other("Concurrent Mark"), .progress = Turn});
  return Outcome::parsed;
}

constexpr Rule kG1Rules[] = {
    {"Eden regions: ", regions<Area::eden>},
    {"Survivor regions: ", regions<Area::survivor>},
    {"Old regions: ", regions<Area::old>},
    {"Archive regions: ", regions<Area::archive>},
    {"Humongous regions: ", regions<Area::humongous>},
    {"region size ", stated_region_size},
    {"To-space exhausted", to_space_exhausted},
    {"Concurrent Cycle", concurrent<Extent::cycle>},
    {"Concurrent Mark Cycle", concurrent<Extent::cycle>},
    {"Concurrent Undo Cycle", concurrent<Extent::cycle>},
    {"Concurrent Clear Claimed Marks", concurrent<Extent::phase>},
    {"Concurrent Scan Root Regions", concurrent<Extent::phase>},
    {"Concurrent Mark From Roots", concurrent<Extent::part_of_phase>},
    {"Concurrent Rebuild Remembered Sets", concurrent<Extent::phase>},
    {"Concurrent Rebuild Remembered Sets and Scrub Regions", concurrent<Extent::phase>},
    {"Concurrent Create Live Data", concurrent<Extent::phase>},
    {"Concurrent Complete Cleanup", concurrent<Extent::phase>},
    {"Concurrent Cleanup for Next Mark", concurrent<Extent::phase>},
    {"Concurrent Mark Abort", marking_turn<Progress::aborted>},
    {"Concurrent Mark reset for overflow", marking_turn<Progress::restarted>},
    {"Concurrent Mark Restart", marking_turn<Progress::restarted>},
};

}  // namespace

void G1::complete(const Pause& pause, Memory& memory, bool count_regions, EventSink& sink) {
  static const std::optional<PauseType> cleanup = PauseType::find("Cleanup");
  static const std::optional<PauseType> prepare_mixed = PauseType::find("Prepare Mixed");
  if (count_regions) {
    if (!region_size) {
      region_size = infer_region_size(memory);
      if (region_size) sink.on(JvmInfo{.at = pause.at, .region_size = region_size});
    }
    regions_to_bytes(memory, region_size);
  }

  const Optional<Bytes>& after = pause.heap.after;
  if (pause.kind == PauseKind::mixed) {
    after_mixed = after;
  } else if (pause.kind == PauseKind::cycle) {
    if (pause.type != cleanup) return;
    marked = true;
    // An idle JVM may not collect again for hours, and an upper bound is better than no figure.
    if (!knows_live && after && after_young) memory.live = std::min(*after, *after_young);
  } else {
    after_young = after;
    if (pause.type == prepare_mixed) return;
    if (pause.kind == PauseKind::young && (marked || after_mixed)) memory.live = after_mixed ? after_mixed : after;
    knows_live |= pause.kind == PauseKind::full || memory.live;
    marked = false;
    after_mixed.reset();
  }
}

Rules g1_rules() { return kG1Rules; }

}  // namespace gctail::unified
