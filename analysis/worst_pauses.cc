#include "analysis/worst_pauses.h"

#include <algorithm>
#include <utility>

namespace gctail {
namespace {

constexpr Nanos kRounding = kMillisecond;

bool fits(const SubPhase& part, const Pause& pause) { return part.duration <= pause.duration + kRounding; }

bool trails(const SubPhase& part, const Pause& pause) {
  if (!fits(part, pause) || (part.at.gc_id && pause.at.gc_id && part.at.gc_id != pause.at.gc_id)) return false;
  const Nanos reach = kRounding + (pause.stamped_at_start ? pause.duration : 0);
  if (part.at.uptime && pause.at.uptime) return *part.at.uptime <= *pause.at.uptime + reach;
  if (part.at.time && pause.at.time) return *part.at.time <= saturating_add(*pause.at.time, reach);
  return true;
}

void keep_longer(std::optional<SubPhase>& kept, const SubPhase& part) {
  if (!kept || part.duration > kept->duration) kept = part;
}

}  // namespace

void WorstPauses::add(const Pause& pause, std::int64_t run) {
  std::optional<SubPhase> dominant = std::exchange(awaiting_pause_, std::nullopt);
  if (dominant && !fits(*dominant, pause)) dominant.reset();
  awaiting_parts_ = dominant ? std::nullopt : std::optional(pause);

  const auto place = std::ranges::find_if(entries_, [&](const Entry& e) { return e.pause.duration < pause.duration; });
  rank_of_last_ = static_cast<std::size_t>(place - entries_.begin());
  if (rank_of_last_ == kKept) return;
  entries_.insert(place, {pause, run, dominant});
  if (entries_.size() > kKept) entries_.pop_back();
}

void WorstPauses::add(const SubPhase& part) {
  if (part.nested) return;
  if (!awaiting_parts_ || !trails(part, *awaiting_parts_)) {
    awaiting_parts_.reset();
    keep_longer(awaiting_pause_, part);
  } else if (rank_of_last_ < kKept) {
    keep_longer(entries_[rank_of_last_].dominant, part);
  }
}

void WorstPauses::end_run() {
  awaiting_pause_.reset();
  awaiting_parts_.reset();
}

}  // namespace gctail
