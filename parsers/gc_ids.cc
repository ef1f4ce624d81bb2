#include "parsers/gc_ids.h"

#include <algorithm>
#include <bit>

namespace gctail {
namespace {

constexpr std::int64_t kWindow = 32;
constexpr std::int64_t kPatience = 3;
constexpr std::int64_t kMaxUsualGap = 2;

}  // namespace

void GcIds::see_other(std::int64_t id, EventSink& sink) {
  if (jump_ && id > jump_->from && id < jump_->to && id + kWindow >= jump_->to) {
    jump_->seen_since |= std::uint32_t{1} << (jump_->to - id - 1);
  }
  if (highest_ && id <= *highest_) return;

  const bool jumps = highest_ && id - 1 > *highest_;
  if (jump_ && (jumps || id - kPatience >= jump_->to)) settle(sink);
  if (jumps) jump_ = Jump{.from = *highest_, .to = id, .seam = seam_};
  highest_ = id;
  seam_.reset();
}

void GcIds::start_of_run(const GcIds& previous_run, bool announced) {
  // Without a banner, the run's first collections may have been lost with it.
  if (!announced) seam_ = previous_run.seam_;
  highest_ = -1;
}

void GcIds::cross(Seam seam) {
  if (!seam_) seam_ = Crossing{};
  if (seam == Seam::gap) seam_->reported = saturating_add(seam_->reported, 1);
}

void GcIds::settle(EventSink& sink) {
  if (!jump_) return;
  const Jump jump = *jump_;
  jump_.reset();
  const auto bounded = [](std::int64_t value) { return std::clamp<std::int64_t>(value, -1, kMaxQuantity); };
  const std::int64_t missing = bounded(jump.to) - bounded(jump.from) - 1 - std::popcount(jump.seen_since);
  if (!jump.seam) {
    if (missing <= kMaxUsualGap) usual_gap_ = std::max(usual_gap_, missing);
    return;
  }
  const std::int64_t unreported = missing - bounded(jump.seam->reported);
  if (trusted_ && missing > usual_gap_ && unreported > 0) {
    sink.on(Loss{.reason = LossReason::rotation_gap, .count = unreported});
  }
}

}  // namespace gctail
