#include "parsers/openj9/collection.h"

#include <algorithm>
#include <utility>

namespace gctail::openj9 {
namespace {

void add(Optional<Bytes>& total, Bytes bytes) {
  total = std::min(saturating_add(total.value_or(0), bytes), kMaxQuantity);
}

Optional<Bytes> less(Optional<Bytes> whole, Optional<Bytes> part) {
  if (!whole || !part || *part < 0 || *part > *whole) return std::nullopt;
  return *whole - *part;
}

}  // namespace

std::optional<Usage> usage_of(Side side, Optional<Bytes> free, Optional<Bytes> total) {
  const auto used = less(total, free);
  if (!used) return std::nullopt;
  return side == Side::before ? Usage{.before = used} : Usage{.after = used, .committed = total};
}

void Collection::open(const Stamp& at, Scope scope) {
  open_ = true;
  failed_ = false;
  memory_ = {.at = at, .scope = scope};
  // A scavenge that promotes nothing writes no line about promotion.
  if (scope == Scope::young) memory_.promoted = 0;
}

void Collection::note(Area area, const Usage& usage) {
  Usage& known = memory_.areas[area];
  if (!known.before) known.before = usage.before;
  if (!usage.after) return;
  known.after = usage.after;
  known.committed = usage.committed;
}

void Collection::add_allocated(Bytes bytes) { add(memory_.allocated, bytes); }

void Collection::add_promoted(Bytes bytes) {
  if (memory_.scope == Scope::young) add(memory_.promoted, bytes);
}

bool Collection::fail() { return !std::exchange(failed_, true); }

void Collection::abort() {
  memory_.scope = Scope::reading;
  memory_.promoted.reset();
}

void Collection::close(EventSink& sink) {
  if (!std::exchange(open_, false) || !memory_.areas[Area::heap].after) return;
  // The balanced policy names only eden. Survivors lie in the other regions, whatever their age.
  const Usage& heap = memory_.areas[Area::heap];
  const Usage& eden = memory_.areas[Area::eden];
  if (!eden.empty()) {
    memory_.areas[Area::young] = eden;
    Usage& old = memory_.areas[Area::old];
    old = {less(heap.before, eden.before), less(heap.after, eden.after), less(heap.committed, eden.committed)};
    if (old.committed) old.committed = std::max(old.committed, old.after);
  }
  sink.on(memory_);
}

}  // namespace gctail::openj9
