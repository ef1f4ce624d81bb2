// Reads G1's own lines. Its pauses are in pauses.cc, and their phases in sub_phases.cc.
//
//   GC(4) Eden regions: 13->0(16)
//   GC(4) To-space exhausted
//   GC(5) Concurrent Mark Cycle 26.134ms
#include <algorithm>

#include "parsers/unified/concurrent.h"
#include "parsers/unified/run.h"

namespace gctail::unified {
namespace {

constexpr Area kRegionAreas[] = {Area::eden, Area::survivor, Area::old, Area::humongous, Area::archive};
constexpr Bytes kMaxRegionSize = 512 * kMiB;
constexpr std::int64_t kMaxRegions = std::int64_t{1} << 26;

// A region is a power of two of megabytes, and regions in use are nearly all full. So if enough of them hold the
// heap with little to spare, that size is right: twice the size would leave them more than half empty.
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

// "13->0(16)". The target of eden is its size until the next collection; the survivors' is a limit for this one.
template <Area Part>
Outcome regions(UnifiedRun& run, UnifiedLine& line) {
  Cursor rest = line.rest;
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

// The heap summaries of level debug say "region size 1024K, 7 young (7168K), 0 survivors (0K)".
Outcome stated_region_size(UnifiedRun& run, UnifiedLine& line) {
  const auto size = line.rest.size();
  if (!size || size == run.region_size) return Outcome::ignored;
  run.region_size = size;
  line.sink.on(JvmInfo{.at = line.at, .region_size = size});
  return Outcome::parsed;
}

Outcome to_space_exhausted(UnifiedRun& run, UnifiedLine& line) {
  identify(run, line, Collector::g1);
  fail_pause(run, line, FailureType::evacuation);
  return Outcome::parsed;
}

enum class G1Span : std::uint8_t { cycle, phase, part_of_phase };

template <G1Span Of>
Outcome concurrent(UnifiedRun& run, UnifiedLine& line) {
  MessageTail tail;
  if (!read_tail(line.rest, tail)) return Outcome::unrecognised;
  identify(run, line, Collector::g1);
  Concurrent event = concurrent_event(line, tail);
  event.ends_cycle = event.adds_to_total = Of == G1Span::cycle && tail.duration;
  event.nested = Of == G1Span::part_of_phase;
  line.sink.on(event);
  return Outcome::parsed;
}

template <Progress Turn>
Outcome marking_turn(UnifiedRun& run, UnifiedLine& line) {
  identify(run, line, Collector::g1);
  line.sink.on(Concurrent{.at = line.at, .phase = Phase::find_or_other("Concurrent Mark"), .progress = Turn});
  return Outcome::parsed;
}

constexpr MessageRule kG1Rules[] = {
    {"Eden regions: ", regions<Area::eden>},
    {"Survivor regions: ", regions<Area::survivor>},
    {"Old regions: ", regions<Area::old>},
    {"Archive regions: ", regions<Area::archive>},
    {"Humongous regions: ", regions<Area::humongous>},
    {"region size ", stated_region_size},
    {"To-space exhausted", to_space_exhausted},
    {"Concurrent Cycle", concurrent<G1Span::cycle>},
    {"Concurrent Mark Cycle", concurrent<G1Span::cycle>},
    {"Concurrent Undo Cycle", concurrent<G1Span::cycle>},
    {"Concurrent Clear Claimed Marks", concurrent<G1Span::phase>},
    {"Concurrent Scan Root Regions", concurrent<G1Span::phase>},
    {"Concurrent Mark From Roots", concurrent<G1Span::part_of_phase>},
    {"Concurrent Rebuild Remembered Sets", concurrent<G1Span::phase>},
    {"Concurrent Rebuild Remembered Sets and Scrub Regions", concurrent<G1Span::phase>},
    {"Concurrent Create Live Data", concurrent<G1Span::phase>},
    {"Concurrent Complete Cleanup", concurrent<G1Span::phase>},
    {"Concurrent Cleanup for Next Mark", concurrent<G1Span::phase>},
    {"Concurrent Mark Abort", marking_turn<Progress::aborted>},
    {"Concurrent Mark reset for overflow", marking_turn<Progress::restarted>},
    {"Concurrent Mark Restart", marking_turn<Progress::restarted>},
};

}  // namespace

void regions_to_bytes(UnifiedRun& run, Memory& memory, EventSink& sink) {
  if (!run.region_size) {
    run.region_size = infer_region_size(memory);
    if (run.region_size) sink.on(JvmInfo{.at = memory.at, .region_size = run.region_size});
  }
  const Bytes size = std::clamp<Bytes>(run.region_size.value_or(0), 0, kMaxRegionSize);
  const auto scale = [&](Optional<Bytes>& count) {
    if (count) count = static_cast<Bytes>(std::min<std::uint64_t>(*count, kMaxRegions)) * size;
  };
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

MessageRules g1_rules() { return kG1Rules; }

}  // namespace gctail::unified
