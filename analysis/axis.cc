#include "analysis/axis.h"

#include <algorithm>

namespace gctail {
namespace {

// Positions end at 73 years, so that their differences and short sums cannot overflow.
Position bounded(Position position) { return std::clamp<Position>(position, 0, 4 * kMaxQuantity); }

}  // namespace

void Axis::start_run(const Stamp& start) {
  start_ = start;
  uptime_base_.reset();
  time_base_.reset();
}

Position Axis::reach(Position position) {
  position = bounded(position);
  last_ = std::max(last_, position);
  return position;
}

Position Axis::place(const Stamp& at) {
  Position position = last_;
  // Uptime is preferred, because the wall clock can jump.
  if (at.uptime && uptime_base_) {
    position = *at.uptime + *uptime_base_;
  } else if (at.time && time_base_) {
    position = saturating_add(*at.time, *time_base_);
  } else if ((at.time || at.uptime) && !uptime_base_ && !time_base_) {
    position = anchor_run(at);
  }
  position = reach(position);

  if (at.uptime && !uptime_base_) uptime_base_ = position - *at.uptime;
  if (at.time && !time_base_) {
    time_base_ = saturating_add(position, -*at.time);
    if (basis_ == TimeBasis::uptime) {
      basis_ = TimeBasis::wall;
      wall_offset_ = -*time_base_;
      zone_unknown_ = at.zone_unknown;
    }
  }
  return position;
}

// Places the first stamp of a run: by the wall clock if that continues the earlier runs, or else right after them.
Position Axis::anchor_run(const Stamp& at) {
  Nanos age = at.uptime.value_or(0);
  if (!at.uptime && start_ && start_->time) age = bounded(saturating_add(*at.time, -*start_->time));

  Position position = last_ + age;
  const Position by_wall = at.time ? saturating_add(*at.time, -wall_offset_) : 0;
  if (basis_ == TimeBasis::none && last_ == 0) {
    basis_ = TimeBasis::uptime;
  } else if (basis_ == TimeBasis::wall && at.time && by_wall >= last_) {
    position = by_wall;
  } else {
    basis_ = TimeBasis::elapsed;
  }
  position = bounded(position);
  run_begin_ = start_ ? std::max(position - age, last_) : position;
  return position;
}

}  // namespace gctail
