// Times the work that is done while the application runs. That is a concurrent global mark, the increments of the
// balanced policy's global mark phase, and the middle of a concurrent scavenge.
#pragma once

#include <optional>
#include <string_view>

#include "model/events.h"
#include "parsers/openj9/stop.h"

namespace gctail::openj9 {

class ConcurrentWork {
 public:
  // A concurrent global mark is timed by its stamps, from the kickoff to the stop that ends it.
  void kick_off(const Stamp& at, EventSink& sink);
  // Any global collection ends a mark that is running.
  void end_with(const Stop& stop, const Stamp& at, EventSink& sink);
  void abort(Stop& stop, const Stamp& at, EventSink& sink);
  // A global mark phase is timed by its increments.
  static void start_cycle(const Stamp& at, EventSink& sink);
  void end_cycle(Progress progress, Optional<Nanos> until, const Stamp& at, EventSink& sink);

  void start_increment(const Stamp& at) { increment_began_ = at.time; }
  // The report is the <concurrent-end> stanza. It holds an operation with the duration, except in early releases.
  void open_report(std::string_view type);
  bool in_report() const { return report_.has_value(); }
  void report_duration(Nanos duration, const Stamp& at, EventSink& sink);
  void close_report(const Stamp& at, EventSink& sink);

  void fields(auto& archive) {
    archive("kicked_off", kicked_off_);
    archive("cycle_began", cycle_began_);
    archive("increment_began", increment_began_);
    archive("report", report_);
  }

 private:
  bool kicked_off_ = false;
  Optional<Nanos> cycle_began_;
  Optional<Nanos> increment_began_;
  std::optional<Phase> report_;
};

}  // namespace gctail::openj9
