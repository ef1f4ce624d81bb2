// What the report and the status page both work out from a timeline.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/history.h"
#include "metrics/totals.h"

namespace gctail::report {

// One JVM, over the period of its timeline.
struct Subject {
  const Identity& jvm;
  const Totals& totals;  // says what the log supplies; its counts may cover another period
  const Timeline& timeline;
};

struct Sample {
  Position at = 0;
  Bytes size = 0;
};

// The part of a timeline that belongs to one run.
struct RunSlots {
  std::span<const Slot> slots;
  Position begin = 0;
  Nanos width = 0;

  std::vector<Sample> samples(Bytes Slot::* size) const;
  Bytes largest(Bytes Slot::* size) const;
};

std::vector<RunSlots> runs_of(const Timeline& timeline);

struct HeapTrend : Level {
  // Of the last run that has enough readings, by least squares: 0 where they are level, empty where they are no line.
  std::optional<double> bytes_per_second;
};

struct Figures {
  Optional<Nanos> running_time;
  std::optional<double> throughput;  // the share of the running time outside pauses
  Optional<Bytes> allocated;
  Optional<Bytes> promoted;
  Bytes most_committed = 0;
  std::optional<HeapTrend> after_gc;
  std::optional<HeapTrend> live;

  std::optional<double> per_second(Optional<Bytes> amount) const;
};

Figures figures_of(const Subject& subject);

}  // namespace gctail::report
