#include "metrics/full_heap.h"

#include <algorithm>
#include <optional>

namespace gctail {
namespace {

constexpr double kFull = 0.85;
// Serial, Parallel and CMS cannot fill their survivor spaces, which may take a quarter of the heap.
constexpr double kFullIfSplit = 0.75;
constexpr double kLittle = 0.05;
constexpr double kNothing = 0.01;
constexpr double kCollapse = 0.5;
constexpr Nanos kTimeToExit = 5 * kSecond;

// If the log states no maximum, the present size stands in: a heap that stays this full would grow if it could.
double share(Bytes size, const Usage& heap, const Identity& jvm) {
  const Bytes capacity = jvm.heap_max.value_or(heap.committed.value_or(heap.before.value_or(0)));
  return capacity > 0 ? static_cast<double>(size) / static_cast<double>(capacity) : 0;
}

bool frees_little(const Usage& heap, const Identity& jvm) {
  return share(size_less(heap.before, heap.after).value_or(0), heap, jvm) < kLittle;
}

bool is_left_full(const Usage& heap, const Identity& jvm) {
  const bool may_be_split = jvm.collector == Collector::serial || jvm.collector == Collector::parallel ||
                            jvm.collector == Collector::cms || jvm.collector == Collector::unknown;
  return share(heap.after.value_or(0), heap, jvm) >= (may_be_split && frees_little(heap, jvm) ? kFullIfSplit : kFull);
}

// The present size is the measure here, because a heap that is far from its maximum grows in much larger steps.
bool repeats_in_vain(const Usage& heap, Optional<Bytes> left_by_last) {
  if (!heap.before || !heap.after || !heap.committed || !left_by_last) return false;
  const auto [least, most] = std::minmax({*heap.before, *heap.after, *left_by_last});
  return static_cast<double>(most - least) < kNothing * static_cast<double>(*heap.committed);
}

// Returns nothing if the two moments have no clock in common.
std::optional<bool> follows_at_once(const Moment& event, const Moment& now) {
  if (now.uptime && event.uptime) return *now.uptime <= saturating_add(*event.uptime, kTimeToExit);
  if (now.time && event.time) return *now.time <= saturating_add(*event.time, kTimeToExit);
  return std::nullopt;
}

}  // namespace

void FullHeap::note_full_gc(const Pause& pause, const Identity& jvm, const Moment& end) {
  is_forced_ = trigger_of(pause.cause) == Trigger::pressure;
  if (!is_forced_) return;
  count_if_full(pause.heap, jvm);
  // If the log states no causes, these may be two calls of System.gc().
  if (pause.cause && repeats_in_vain(pause.heap, left_by_full_gc_)) refusal_ = end;
  left_by_full_gc_ = pause.heap.after;
}

void FullHeap::note_cycle(const Concurrent& cycle) {
  static const Cause stall = Cause::find_or_other("Allocation Stall");
  is_forced_ = cycle.cause == stall && cycle.generation != Generation::young;
}

void FullHeap::note(const Failure& failure, const Identity& jvm) {
  // HotSpot's other collectors report this failure for metaspace.
  const bool is_about_heap =
      jvm.collector == Collector::zgc || (jvm.format != Format::unified && jvm.format != Format::legacy);
  if (failure.type == FailureType::overhead_limit || (failure.type == FailureType::out_of_memory && is_about_heap)) {
    full_gcs_ = kEnoughFullGcs;
    was_futile_ = true;
  }
}

void FullHeap::note_sizes(const Memory& memory, const Identity& jvm, const Moment& when) {
  const Usage& heap = memory.areas[Area::heap];
  if (memory.scope == Scope::reading || !heap.after) return;
  if (is_forced_ && jvm.collector == Collector::zgc) count_if_full(heap, jvm);
  // A concurrent collector may run one more cycle, which finds nothing, before the JVM is gone.
  if (has_collapsed_ && frees_little(heap, jvm) && !is_left_full(heap, jvm)) return;
  has_collapsed_ = false;
  if (is_left_full(heap, jvm) && (is_forced_ || frees_little(heap, jvm))) return;
  has_collapsed_ = is_exhausted() && was_futile_ && heap.before &&
                   static_cast<double>(*heap.after) < kCollapse * static_cast<double>(*heap.before);
  collapse_ = has_collapsed_ ? when : Moment{};
  full_gcs_ = 0;
}

bool FullHeap::has_just_collapsed(const Moment& now) const {
  return has_collapsed_ && follows_at_once(collapse_, now).value_or(true);
}

bool FullHeap::has_just_refused(const Moment& now) const { return follows_at_once(refusal_, now).value_or(false); }

void FullHeap::count_if_full(const Usage& heap, const Identity& jvm) {
  if (!is_left_full(heap, jvm)) return;
  if (!is_exhausted()) ++full_gcs_;
  was_futile_ = frees_little(heap, jvm);
}

}  // namespace gctail
