#include "analysis/timeline.h"

#include <algorithm>
#include <utility>

#include "analysis/thresholds.h"

namespace gctail {
namespace {

constexpr std::size_t kWholeSlots = 480;
constexpr std::size_t kRecentSlots = 80;

template <class Cell>
void merge_pairs(std::vector<Cell>& cells) {
  for (std::size_t i = 0; i < cells.size(); i += 2) {
    Cell pair = std::exchange(cells[i], {});
    pair.merge(std::exchange(cells[i + 1], {}));
    cells[i / 2] = pair;
  }
}

template <class Cell>
void drop_oldest(std::vector<Cell>& cells, std::size_t count) {
  const auto rest = cells.begin() + static_cast<std::ptrdiff_t>(std::min(count, cells.size()));
  std::fill(std::copy(rest, cells.end(), cells.begin()), cells.end(), Cell{});
}

void extend(std::optional<SizeRange>& range, const std::optional<SizeRange>& later) {
  if (!later) return;
  const SizeRange earlier = range.value_or(*later);
  range = {std::min(earlier.least, later->least), std::max(earlier.most, later->most), later->last};
}

}  // namespace

void TimeSlot::merge(const TimeSlot& other) {
  for (const PauseKind kind : values_of<PauseKind>()) {
    longest_pause[kind] = std::max(longest_pause[kind], other.longest_pause[kind]);
  }
  for (const auto sum : {&TimeSlot::pause_time, &TimeSlot::stall_time, &TimeSlot::cpu_time, &TimeSlot::real_time,
                         &TimeSlot::allocated, &TimeSlot::promoted}) {
    this->*sum = saturating_add(this->*sum, other.*sum);
  }
  for (const auto peak :
       {&TimeSlot::longest_stall, &TimeSlot::most_before, &TimeSlot::committed, &TimeSlot::heap_max}) {
    this->*peak = std::max(this->*peak, other.*peak);
  }
  least_after = least_reading(least_after, other.least_after);
  least_live = least_reading(least_live, other.least_live);
  restarted |= other.restarted;
}

TimeSlot merged(std::span<const TimeSlot> slots) {
  TimeSlot all;
  for (const TimeSlot& slot : slots) all.merge(slot);
  return all;
}

std::vector<SizeSample> RunSlots::samples(Bytes TimeSlot::* size) const {
  std::vector<SizeSample> found;
  Position middle = begin + width / 2;
  for (const TimeSlot& slot : slots) {
    if (slot.*size > 0) found.push_back({middle, slot.*size == kReadingOfZero ? 0 : slot.*size});
    middle += width;
  }
  return found;
}

void Occurrences::merge(const Occurrences& other) {
  if (other.count == 0) return;
  if (count == 0 || other.longest > longest) {
    longest = other.longest;
    longest_at = other.longest_at;
  }
  count += other.count;
  time = saturating_add(time, other.time);
  last = std::max(last, other.last);
}

void Timeline::Quarter::merge(const Quarter& other) {
  for (std::size_t i = 0; i < signs.size(); ++i) signs[i].merge(other.signs[i]);
  for (const Gauge gauge : values_of<Gauge>()) extend(ranges[gauge], other.ranges[gauge]);
}

void Timeline::start_run(const Stamp& start) {
  if (extent_ == Extent::recent) *this = Timeline(extent_);
  axis_.start_run(start);
  run_is_new_ = true;
}

Position Timeline::place(const Stamp& at) {
  const Position previous_end = end();
  if (!at.time && !at.uptime && axis_.basis() != TimeBasis::none) return previous_end;
  return admit(axis_.place(at), previous_end, 0);
}

Position Timeline::place(const Pause& pause) {
  const Position previous_end = end();
  if (!pause.at.time && !pause.at.uptime) return admit(axis_.step(), previous_end, 0);

  Position stamp = axis_.place(pause.at);
  if (has_slid_ && stamp + pause.duration < origin_) {
    // The clock went back, or one wild stamp has pushed the window away from all the true ones.
    *this = Timeline(extent_);
    stamp = axis_.place(pause.at);
  }
  if (pause.stamped_at_start) return admit(axis_.reach(stamp + pause.duration), previous_end, 0);
  return admit(stamp, previous_end, pause.duration);
}

Position Timeline::admit(Position position, Position previous_end, Nanos lead) {
  if (is_dated_ && !run_is_new_ && selected_.covers(position)) return position;
  selected_ = {};
  const bool first_stamp = !is_dated_ && axis_.basis() != TimeBasis::none;
  if (first_stamp) {
    is_dated_ = true;
    // Whatever came before the first stamp is the tail of a collection that was cut off.
    if (previous_end == 0) slots_.clear();
  }
  if (run_is_new_ || first_stamp) {
    const Position run_begin = std::min(axis_.run_begin(), position - lead);
    if (empty()) {
      slots_.resize(extent_ == Extent::whole ? kWholeSlots : kRecentSlots);
      quarters_.assign(kQuarters, {});
      origin_ = begin_ = run_begin;
    } else {
      downtime_ = saturating_add(downtime_, std::max<Nanos>(run_begin - previous_end, 0));
      make_room(position);
      slots_[index_of(std::max(run_begin, previous_end))].restarted |= run_is_new_;
    }
    run_is_new_ = false;
  }
  if (position - origin_ >= reach()) make_room(position);
  return position;
}

void Timeline::make_room(Position position) {
  while (position - origin_ >= reach() && (extent_ == Extent::whole || width_ < kRecentWidth)) {
    merge_pairs(slots_);
    merge_pairs(quarters_);
    width_ *= 2;
  }
  if (position - origin_ < reach()) return;

  const Nanos quarter = reach() / static_cast<Nanos>(kQuarters);
  const Nanos dropped = (position - origin_ - reach()) / quarter + 1;
  drop_oldest(slots_, static_cast<std::size_t>(dropped) * slots_.size() / kQuarters);
  drop_oldest(quarters_, static_cast<std::size_t>(dropped));
  begin_ = origin_ += dropped * quarter;
  has_slid_ = true;
}

std::size_t Timeline::index_of(Position position) const {
  return std::min(static_cast<std::size_t>(std::max<Nanos>(position - origin_, 0) / width_), slots_.size() - 1);
}

bool Timeline::select(Position position) {
  if (selected_.covers(position)) return true;
  if (!holds(position)) return false;
  const std::size_t slot = index_of(position);
  selected_ = {slot_begin(slot), slot_begin(slot + 1), slot, slot * kQuarters / slots_.size()};
  return true;
}

void Timeline::note(Sign sign, Position position, Nanos duration) {
  if (!select(position)) return;
  quarters_[selected_.quarter].signs[static_cast<std::size_t>(sign)].merge({1, duration, duration, position, position});
}

void Timeline::note(Gauge gauge, Position position, Bytes size) {
  if (select(position)) extend(quarters_[selected_.quarter].ranges[gauge], SizeRange{size, size, size});
}

bool Timeline::is_mostly_dated() const {
  const double undated = ratio(occurrences(Sign::undated_pause).count, occurrences(Sign::pause).count);
  return axis_.basis() != TimeBasis::none && undated <= threshold::undated_pauses_ratio;
}

Optional<Nanos> Timeline::running_time() const {
  const Nanos time = end() - begin_ - downtime_;
  if (empty() || !is_mostly_dated() || time <= 0) return std::nullopt;
  return time;
}

std::span<const TimeSlot> Timeline::slots() const { return {slots_.data(), holds(end()) ? index_of(end()) + 1 : 0}; }

std::vector<RunSlots> Timeline::runs() const {
  const std::span<const TimeSlot> all = slots();
  std::vector<RunSlots> runs;
  for (std::size_t first = 0, next = 1; next <= all.size(); ++next) {
    if (next < all.size() && !all[next].restarted) continue;
    runs.push_back({all.subspan(first, next - first), slot_begin(first), width_});
    first = next;
  }
  return runs;
}

Occurrences Timeline::occurrences(Sign sign) const {
  Occurrences all;
  for (const Quarter& quarter : quarters_) all.merge(quarter.signs[static_cast<std::size_t>(sign)]);
  return all;
}

std::optional<SizeRange> Timeline::range(Gauge gauge) const {
  std::optional<SizeRange> all;
  for (const Quarter& quarter : quarters_) extend(all, quarter.ranges[gauge]);
  return all;
}

}  // namespace gctail
