// Tells a running JVM's lines from those that earlier runs have left in its standard output, as in nohup.out.
#pragma once

#include <cstdint>
#include <type_traits>

#include "base/clock.h"
#include "model/events.h"
#include "process/jvm_identity.h"

namespace gctail {

struct PresentRun {
  static constexpr Nanos kSlack = kSecond;
  static constexpr Nanos kLargestZoneOffset = 15 * (60 * kMinute);

  WallTime start_time = 0;
  const Clock& clock;
  const Descriptor& counters;

  // Returns nothing if the JVM shares no counters.
  Optional<std::int64_t> count_collections() const {
    const auto perf = process::read_perf_data(counters);
    return perf ? Optional<std::int64_t>(perf->collection_count()) : std::nullopt;
  }

  // Returns true if the file was made before this run, and not just by the script that started it.
  bool started_after(const FileInfo& file) const { return file.id.born < start_time - kSlack; }

  // Returns true if this run cannot have logged the event: it has not ended, and its lines are no older than itself.
  template <class Event>
  bool rules_out(const Event& event) const {
    if constexpr (std::is_same_v<Event, EndSign>) {
      if (event.kind == EndSign::Kind::summary || event.kind == EndSign::Kind::out_of_memory) return true;
    }
    const Stamp& at = event.at;
    if (at.time && *at.time < start_time - (at.zone_unknown ? kLargestZoneOffset : kSlack)) return true;
    return at.uptime > clock.wall() - start_time + kSlack;
  }
};

}  // namespace gctail
