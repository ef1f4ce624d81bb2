// Holds the stops that gcpause has listed for the current collection, until its summary line confirms them. Pauses
// come from the list or from the summary's total, never from both.
#pragma once

#include "base/bounded.h"
#include "model/events.h"

namespace gctail::jrockit {

class ListedStops {
 public:
  // A stop of kind `full` becomes `cycle` if the collection has another.
  void add(Pause pause, EventSink& sink);
  // Emits the stops without waiting for a summary.
  void release(EventSink& sink);
  // Ends a collection whose summary never came. Stops that were waiting for it are one lost event.
  void abandon(EventSink& sink);
  // Emits the stops if they add up to `total`, or else the part of `total` not yet emitted. It began at uptime `start`.
  void settle(Pause total, Nanos start, EventSink& sink);

  void fields(auto& archive) {
    archive("held", held_);
    archive("released", released_);
  }

 private:
  BoundedVector<Pause, 4> held_;  // No known collection has more. If one does, the earlier ones are emitted.
  Nanos released_ = 0;
};

}  // namespace gctail::jrockit
