#include "parsers/jrockit/listed_stops.h"

namespace gctail::jrockit {
namespace {

// Each figure is rounded to a microsecond.
constexpr Nanos kRounding = 10 * kMicrosecond;

}  // namespace

void ListedStops::add(Pause pause, EventSink& sink) {
  if (!held_.empty() || released_ > 0) {
    for (Pause& earlier : held_) earlier.kind = PauseKind::cycle;
    pause.kind = PauseKind::cycle;
  }
  if (held_.full()) release(sink);
  held_.push_back(pause);
}

void ListedStops::release(EventSink& sink) {
  for (Pause& pause : held_) {
    if (pause.kind == PauseKind::full) pause.type.reset();
    released_ = saturating_add(released_, pause.duration);
    sink.on(pause);
  }
  held_.clear();
}

void ListedStops::abandon(EventSink& sink) {
  if (!held_.empty()) sink.on(Loss{.at = held_.back().at, .reason = LossReason::unparsed});
  *this = {};
}

void ListedStops::settle(Pause total, Nanos start, EventSink& sink) {
  if (!held_.empty() && held_.back().at.uptime.value_or(start) < start - kMillisecond) abandon(sink);
  Nanos listed = released_;
  for (const Pause& pause : held_) listed = saturating_add(listed, pause.duration);
  if (listed > 0 && listed >= total.duration - kRounding && listed <= total.duration + kRounding) {
    if (!held_.empty()) held_.back().heap = total.heap;
    release(sink);
  } else {
    // Only a collection of several stops can have been counted in part.
    if (total.estimated && released_ > 0 && released_ < total.duration) total.duration -= released_;
    sink.on(total);
  }
  *this = {};
}

}  // namespace gctail::jrockit
