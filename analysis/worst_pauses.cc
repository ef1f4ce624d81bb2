#include "analysis/worst_pauses.h"

#include <algorithm>
#include <utility>

#include "analysis/thresholds.h"

namespace gctail {
namespace {

constexpr Nanos kRounding = kMillisecond;

bool fits(const SubPhase& part, const Pause& pause) { return part.duration <= pause.duration + kRounding; }

// Tells whether a phase that was logged after `pause` is a part of it.
bool trails(const SubPhase& part, const Pause& pause) {
  if (!fits(part, pause) || (part.at.gc_id && pause.at.gc_id && part.at.gc_id != pause.at.gc_id)) return false;
  const Nanos reach = kRounding + (pause.stamped_at_start ? pause.duration : 0);
  if (part.at.uptime && pause.at.uptime) return *part.at.uptime <= *pause.at.uptime + reach;
  if (part.at.time && pause.at.time) return *part.at.time <= saturating_add(*pause.at.time, reach);
  return true;
}

void keep_longer(WorstPause& pause, const SubPhase& part) {
  if (pause.longest_phase && part.duration <= pause.longest_phase_time) return;
  pause.longest_phase = part.phase;
  pause.longest_phase_time = part.duration;
}

}  // namespace

double WorstPause::least_dominant_share() { return threshold::dominant_phase_ratio; }

void WorstPauses::add(const Pause& pause, std::int64_t run) {
  std::optional<SubPhase> dominant = std::exchange(awaiting_pause_, std::nullopt);
  if (dominant && !fits(*dominant, pause)) dominant.reset();
  awaiting_parts_ = dominant ? std::nullopt : std::optional(pause);

  const auto place = std::ranges::find_if(longest_, [&](const auto& kept) { return kept.duration < pause.duration; });
  rank_of_last_ = static_cast<std::size_t>(place - longest_.begin());
  if (rank_of_last_ == kKept) return;
  const Stamp& at = pause.at;
  longest_.insert(
      place, {pause.duration, pause.kind, pause.type, pause.cause, run, at.gc_id, at.time, at.zone_unknown, at.uptime});
  if (dominant) keep_longer(longest_[rank_of_last_], *dominant);
  if (longest_.size() > kKept) longest_.pop_back();
}

void WorstPauses::add(const SubPhase& part) {
  if (part.nested) return;
  if (!awaiting_parts_ || !trails(part, *awaiting_parts_)) {
    awaiting_parts_.reset();
    if (!awaiting_pause_ || part.duration > awaiting_pause_->duration) awaiting_pause_ = part;
  } else if (rank_of_last_ < kKept) {
    keep_longer(longest_[rank_of_last_], part);
  }
}

void WorstPauses::end_run() {
  awaiting_pause_.reset();
  awaiting_parts_.reset();
}

}  // namespace gctail
