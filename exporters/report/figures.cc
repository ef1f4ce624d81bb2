#include "exporters/report/figures.h"

#include <algorithm>
#include <cmath>

#include "exporters/report/words.h"

namespace gctail::report {
namespace {

constexpr double kLevel = 0.05;

// Empty where a line explains less than half of the variance, unless it is nearly level.
std::optional<double> slope_of(std::span<const Sample> samples) {
  const auto seconds = [&](const Sample& sample) { return to_seconds(sample.at - samples.front().at); };
  double mean = 0;
  double mean_size = 0;
  for (const Sample& sample : samples) {
    mean += seconds(sample) / static_cast<double>(samples.size());
    mean_size += static_cast<double>(sample.size) / static_cast<double>(samples.size());
  }
  double covariance = 0;
  double variance = 0;
  double size_variance = 0;
  for (const Sample& sample : samples) {
    const double distance = seconds(sample) - mean;
    const double deviation = static_cast<double>(sample.size) - mean_size;
    covariance += distance * deviation;
    size_variance += deviation * deviation;
    variance += distance * distance;
  }
  const double slope = covariance / variance;
  const bool level = std::abs(slope) * seconds(samples.back()) <= kLevel * mean_size;
  if (!level && 2 * covariance * covariance < variance * size_variance) return std::nullopt;
  return level ? 0 : slope;
}

std::optional<HeapTrend> trend_of(const std::optional<Level>& level, std::span<const RunSlots> runs,
                                  Bytes Slot::* size) {
  constexpr std::size_t kFewestSamples = 4;
  if (!level) return std::nullopt;
  for (std::size_t i = runs.size(); i-- > 0;) {
    const std::vector<Sample> samples = runs[i].samples(size);
    if (samples.size() >= kFewestSamples) return HeapTrend{*level, slope_of(samples)};
  }
  return HeapTrend{*level};
}

}  // namespace

std::vector<Sample> RunSlots::samples(Bytes Slot::* size) const {
  std::vector<Sample> found;
  Position middle = begin + width / 2;
  for (const Slot& slot : slots) {
    if (slot.*size > 0) found.push_back({middle, slot.*size == kReadingOfZero ? 0 : slot.*size});
    middle += width;
  }
  return found;
}

Bytes RunSlots::largest(Bytes Slot::* size) const {
  Bytes most = 0;
  for (const Slot& slot : slots) most = std::max(most, slot.*size);
  return most;
}

std::vector<RunSlots> runs_of(const Timeline& timeline) {
  const std::span<const Slot> slots = timeline.slots();
  std::vector<RunSlots> runs;
  for (std::size_t first = 0, end = 1; end <= slots.size(); ++end) {
    if (end < slots.size() && !slots[end].restarted) continue;
    runs.push_back({slots.subspan(first, end - first), timeline.slot_begin(first), timeline.slot_width()});
    first = end;
  }
  return runs;
}

std::optional<double> Figures::per_second(Optional<Bytes> amount) const {
  if (!amount || !running_time) return std::nullopt;
  return static_cast<double>(*amount) / to_seconds(*running_time);
}

Figures figures_of(const Subject& subject) {
  Slot all;
  for (const Slot& slot : subject.timeline.slots()) all.merge(slot);

  Figures figures{.running_time = subject.timeline.running_time(), .most_committed = all.committed};
  // An excerpt of one or two pauses shows none of the time between pauses.
  if (figures.running_time <= all.pause_time) figures.running_time.reset();
  if (figures.running_time && subject.totals.can_see_pauses()) {
    figures.throughput = 1 - ratio(all.pause_time, *figures.running_time);
  }
  if (subject.totals.allocated) figures.allocated = all.allocated;
  if (subject.totals.promoted) figures.promoted = all.promoted;
  const std::vector<RunSlots> timed_runs = figures.running_time ? runs_of(subject.timeline) : std::vector<RunSlots>{};
  figures.after_gc = trend_of(subject.timeline.level(Gauge::after_gc), timed_runs, &Slot::least_after);
  figures.live = trend_of(subject.timeline.level(Gauge::live), timed_runs, &Slot::least_live);
  return figures;
}

}  // namespace gctail::report
