// Reads the counters that HotSpot shares in /tmp/hsperfdata_USER/PID, which is what jstat shows.
//
// The file belongs to the JVM's user, who can write anything into it. So it is read and not mapped, every offset is
// checked, and of its text only the version and the main class are taken. The rest of the command line can hold
// secrets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/units.h"
#include "model/vocabulary.h"

namespace gctail::process {

// The file has 32 or 64 KiB, and a flag can raise that to this.
inline constexpr std::size_t kMaxPerfDataBytes = std::size_t{2} << 20;

struct PerfData {
  struct Collections {
    std::int64_t count = 0;
    Nanos time = 0;

    bool operator==(const Collections&) const = default;
  };

  std::string version;
  std::string main_class;  // This may also be a jar's path, or MODULE/CLASS.
  Collector collector = Collector::unknown;
  // Mixed collections count as young. Shenandoah counts its concurrent cycles as full, so they are moved to `cycle`.
  EnumMap<PauseKind, std::optional<Collections>> collections;
  Optional<Nanos> safepoint_time;
  Optional<Bytes> heap_used;
  Optional<Bytes> heap_committed;
  Optional<Bytes> heap_max;
  Optional<Nanos> pause_began;  // This is the uptime at which a pause began that has not ended.
  bool refuses_attach = false;  // jcmd cannot reach it.

  std::int64_t collection_count() const;
};

// Returns nothing if the bytes are not such a file, or the JVM has not finished setting it up.
std::optional<PerfData> parse_perf_data(std::string_view bytes);

}  // namespace gctail::process
