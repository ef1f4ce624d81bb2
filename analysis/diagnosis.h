// Everything that gctail concludes about one JVM, as a plain value that can be copied and compared.
//
// It holds numbers, enumerators and rows of closed tables, and refers to nothing that the log's reader owns. The
// report and the status page put it into words and decide nothing themselves.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/blind_spots.h"
#include "analysis/figures.h"
#include "analysis/findings.h"

namespace gctail {

struct Diagnosis {
  Format format = Format::unknown;
  Collector collector = Collector::unknown;
  std::string version;
  Optional<Bytes> heap_max;
  Period period;
  Figures figures;
  std::vector<Finding> findings;  // The worst come first.
  std::vector<BlindSpot> blind_spots;
  std::optional<WholeLogFigures> whole_log;  // Only a Summarizer fills this in.

  bool operator==(const Diagnosis&) const = default;
};

Diagnosis diagnose(const ObservedJvm& jvm);

// How soon someone should look at a JVM that the agent follows. The greater of two is the more urgent.
struct Urgency {
  bool frozen = false;
  bool critical = false;
  bool log_is_down = false;
  bool needs_attention = false;

  auto operator<=>(const Urgency&) const = default;
};

Urgency urgency_of(const Diagnosis& diagnosis, Nanos pause_in_progress, bool log_is_down);

}  // namespace gctail
