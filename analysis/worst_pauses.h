// Keeps the longest pauses of a log, each with the phase that took most of it. Some formats log the phases before
// their pause and some after it, so a phase is matched to a pause by its GC id and its stamp.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/timeline.h"

namespace gctail {

struct WorstPause {
  Nanos duration = 0;
  PauseKind kind = PauseKind::young;
  std::optional<PauseType> type;
  std::optional<Cause> cause;
  std::int64_t run = 1;
  Optional<std::int64_t> gc_id;
  Optional<Nanos> time;
  bool zone_unknown = false;
  Optional<Nanos> uptime;
  std::optional<Phase> longest_phase;
  Nanos longest_phase_time = 0;

  // A phase explains its pause only if it takes this share of it.
  static double least_dominant_share();
  bool longest_phase_dominates() const { return longest_phase_time >= scaled(duration, least_dominant_share()); }
  bool operator==(const WorstPause&) const = default;
};

// Names a Pause or a WorstPause by its cause. A stop within a concurrent cycle goes by its type, such as "remark".
std::string_view cause_or_type(const auto& pause) {
  if (pause.type && (!pause.cause || pause.kind == PauseKind::cycle)) return pause.type->name();
  return pause.cause ? pause.cause->name() : "not_stated";
}

class WorstPauses {
 public:
  void add(const Pause& pause, std::int64_t run);
  void add(const SubPhase& part);
  void end_run();

  // The longest comes first.
  const std::vector<WorstPause>& longest() const { return longest_; }

 private:
  static constexpr std::size_t kKept = 5;

  std::vector<WorstPause> longest_;
  std::optional<SubPhase> awaiting_pause_;  // the longest phase whose pause has not come yet
  std::optional<Pause> awaiting_parts_;     // the last pause, if no phase came before it
  std::size_t rank_of_last_ = kKept;
};

}  // namespace gctail
