// All that is remembered about one run of a JVM, and how the next run is told from it.
#pragma once

#include <cstdint>
#include <optional>

#include "model/events.h"
#include "parsers/collectors/collectors.h"
#include "parsers/gc_ids.h"
#include "parsers/unified/pauses.h"
#include "parsers/unified/rules.h"
#include "parsers/unified/spaces.h"
#include "parsers/unified/zgc.h"

namespace gctail::unified {

enum class Stage : std::uint8_t {
  unseen,
  booting,  // JvmStart is out, and the collector has not been named yet
  named,
  working,  // it has collected, or stopped at a safepoint
};
constexpr auto names_of(Stage /*tag*/) { return names("unseen", "booting", "named", "working"); }

struct OpenSafepoint {
  std::optional<Operation> entered;
  bool saw_pause = false;  // A pause has ended since the last safepoint, so an unknown operation was for GC.

  template <class Archive>
  void fields(Archive& archive) {
    archive("entered", entered);
    archive("saw_pause", saw_pause);
  }
};

// JDK 11 to 17 spread one type of reference over three lines: "SoftReference:", "Discovered: 12", "Cleared: 4".
struct ReferenceList {
  std::optional<ReferenceType> type;
  Optional<std::int64_t> discovered;

  template <class Archive>
  void fields(Archive& archive) {
    archive("type", type);
    archive("discovered", discovered);
  }
};

struct Run {
  Stage stage = Stage::unseen;
  Collector collector = Collector::unknown;
  Optional<Nanos> time;
  Optional<Nanos> uptime;
  Optional<std::int64_t> pid;
  Optional<std::int64_t> pausing_id;  // the lone id on pause lines
  bool nanos_are_uptime = true;
  bool verbose = false;  // it has printed a line that exists at level debug only
  std::int64_t unknown_lines = 0;
  EnumMap<FailureType, Optional<std::int64_t>> last_failed;

  GcIds ids;
  Pauses pauses;
  Spaces spaces;
  Collectors collectors;
  ZgcLines zgc;
  Optional<Bytes> region_size;
  std::optional<Cause> trigger;  // Shenandoah states the cause of a cycle before the cycle has an id.
  OpenSafepoint safepoints;
  ReferenceList references;

  template <class Archive>
  void fields(Archive& archive) {
    archive("stage", stage);
    archive("collector", collector);
    archive("time", time);
    archive("uptime", uptime);
    archive("pid", pid);
    archive("pausing_id", pausing_id);
    archive("nanos_are_uptime", nanos_are_uptime);
    archive("verbose", verbose);
    archive("unknown_lines", unknown_lines);
    archive("last_failed", last_failed);
    archive("ids", ids);
    archive("pauses", pauses);
    archive("spaces", spaces);
    archive("collectors", collectors);
    archive("zgc", zgc);
    archive("region_size", region_size);
    archive("trigger", trigger);
    archive("safepoints", safepoints);
    archive("references", references);
  }
};

// Ends the run and begins the next. `announced`: the line is of the start-up banner.
void restart(Run& run, Line& line, bool announced);

// Restarts where the process id has changed or the uptime has fallen.
void follow_clock(Run& run, Line& line, const Head& head);

// For a line that cannot be of an older cycle that is still running. Restarts where the GC id is back at 0 and there
// is no uptime to go by.
void follow_gc_id(Run& run, Line& line);

// The same for a line of a pause. Restarts also where another process is pausing.
void follow_collections(Run& run, Line& line);

// Emits what was held in case more followed.
void flush(Run& run, EventSink& sink);

// Lines are missing, so what is open may never be closed.
void drop_open_records(Run& run, EventSink& sink);

void change_collector(Run& run, const Line& line, Collector collector);

// The line is one that only this collector prints.
inline void identify(Run& run, const Line& line, Collector collector) {
  if (run.collector != collector) change_collector(run, line, collector);
}

// Counts a failure once for each collection, however many lines tell of it.
void fail(Run& run, const Line& line, FailureType type);

}  // namespace gctail::unified
