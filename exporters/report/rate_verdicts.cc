#include <algorithm>
#include <array>

#include "exporters/report/verdicts.h"
#include "exporters/report/words.h"

namespace gctail::report {
namespace {

struct Stretch {
  Nanos amount = 0;
  Nanos length = 0;
  std::span<const Slot> slots;
  Position end = 0;

  double share() const { return ratio(amount, length); }
};

// The stretch of about `wanted` in which `amount_of` adds up to most; or the whole timeline, if that is shorter.
template <class Amount>
Stretch worst_stretch(const Timeline& timeline, Nanos wanted, Amount amount_of) {
  const std::span<const Slot> slots = timeline.slots();
  const auto count =
      std::min(static_cast<std::size_t>((wanted + timeline.slot_width() - 1) / timeline.slot_width()), slots.size());
  Stretch worst{.length = std::min(static_cast<Nanos>(count) * timeline.slot_width(), *timeline.running_time())};
  for (std::size_t first = 0; first + count <= slots.size(); ++first) {
    Nanos amount = 0;
    for (const Slot& slot : slots.subspan(first, count)) amount = saturating_add(amount, amount_of(slot));
    if (amount <= worst.amount) continue;
    worst = {amount, worst.length, slots.subspan(first, count),
             std::min(timeline.slot_begin(first + count), timeline.end())};
  }
  return worst;
}

std::string stretch_text(const Timeline& timeline, const Stretch& stretch) {
  const std::string length = duration_text(stretch.length);
  if (stretch.slots.size() == timeline.slots().size()) return concat("the ", length, " covered");
  return concat("the ", length, " ending ", moment_text(timeline.axis(), stretch.end));
}

// The first verdict that `judge` reaches, from the last run backwards: a leak may be what ended an earlier one.
template <class Judge>
Verdict in_any_run(const Timeline& timeline, Judge judge) {
  const std::vector<RunSlots> runs = runs_of(timeline);
  for (std::size_t i = runs.size(); i-- > 0;) {
    if (Verdict verdict = judge(runs[i])) return verdict;
  }
  return std::nullopt;
}

// The lowest sample in each of the last three quarters of the samples' time. The first quarter is warm-up.
std::optional<std::array<Sample, 3>> floors_of(std::span<const Sample> samples) {
  const Nanos quarter = (samples.back().at - samples.front().at) / 4 + 1;
  std::array<Sample, 4> floors{};
  for (const Sample& sample : samples) {
    Sample& floor = floors[static_cast<std::size_t>((sample.at - samples.front().at) / quarter)];
    if (floor.size == 0 || sample.size < floor.size) floor = sample;
  }
  if (floors[1].size == 0 || floors[2].size == 0) return std::nullopt;
  return std::array{floors[1], floors[2], floors[3]};
}

}  // namespace

Verdict judge_time_lost(const Subject& subject) {
  const Timeline& timeline = subject.timeline;
  // Start-up is busy, and one pause is not a rate.
  if (timeline.running_time() < 30 * kSecond || timeline.occurrences(Sign::pause).count < 3) return std::nullopt;
  const auto paused = [](const Slot& slot) { return slot.pause_time; };
  Stretch worst = worst_stretch(timeline, 5 * kMinute, paused);
  const bool critical = worst.share() > 0.25;
  if (!critical) worst = worst_stretch(timeline, 10 * kMinute, paused);
  if (worst.share() <= 0.1) return std::nullopt;
  return Evidence{
      critical ? Severity::critical : Severity::warning,
      concat("Pauses took ", percent_text(std::min(worst.share(), 1.0)), " of ", stretch_text(timeline, worst), ".")};
}

Verdict judge_allocation_stalls(const Subject& subject) {
  const Timeline& timeline = subject.timeline;
  const Occurrences stalls = timeline.occurrences(Sign::stall);
  if (stalls.count == 0) return std::nullopt;
  const auto stalled = [](const Slot& slot) { return slot.stall_time; };
  const bool heavy = !timeline.running_time() || worst_stretch(timeline, 5 * kMinute, stalled).share() > 0.01;
  return Evidence{heavy ? Severity::warning : Severity::notice,
                  concat("Threads waited for memory ", counted(stalls.count, "time"), ", ", duration_text(stalls.time),
                         " in all; the longest wait was ", duration_text(stalls.longest), " ",
                         moment_text(timeline.axis(), stalls.longest_at), ".")};
}

Verdict judge_cpu_starvation(const Subject& subject) {
  const Timeline& timeline = subject.timeline;
  // Above 0 where wall time is more than one and a half times CPU time.
  const auto excess = [](const Slot& slot) { return slot.real_time / 3 - slot.cpu_time / 2; };
  const Stretch worst =
      timeline.running_time() ? worst_stretch(timeline, 10 * kMinute, excess) : Stretch{.slots = timeline.slots()};
  Slot sum;
  for (const Slot& slot : worst.slots) sum.merge(slot);
  // The log rounds each figure to 10 ms, so small sums say nothing.
  if (excess(sum) <= 0 || sum.real_time < std::max(worst.length / 100, 500 * kMillisecond)) return std::nullopt;
  return Evidence{Severity::warning,
                  concat("Pauses lasted ", duration_text(sum.real_time), " but got only ", duration_text(sum.cpu_time),
                         " of CPU time", worst.length > 0 ? " in " + stretch_text(timeline, worst) : "", ".")};
}

Verdict judge_heap_fullness(const Subject& subject) {
  const double full = has_split_heap(subject.jvm.collector) ? 0.65 : 0.85;
  return in_any_run(subject.timeline, [&](const RunSlots& run) -> Verdict {
    const Bytes heap_max = run.largest(&Slot::heap_max);
    const std::vector<Sample> live = run.samples(&Slot::least_live);
    if (heap_max == 0 || live.empty()) return std::nullopt;
    const auto has_room = [&](const Sample& sample) {
      return sample.at >= live.back().at - 15 * kMinute && ratio(sample.size, heap_max) <= full;
    };
    // A run too short for the quarter of an hour is judged by its last three readings.
    const std::size_t skipped =
        live.back().at - live.front().at < 15 * kMinute && live.size() > 3 ? live.size() - 3 : 0;
    if (std::ranges::any_of(std::span(live).subspan(skipped), has_room)) return std::nullopt;
    return Evidence{
        Severity::warning,
        concat("The live set was ", size_text(live.back().size), ", ", percent_text(ratio(live.back().size, heap_max)),
               " of the ", size_text(heap_max), " heap, ",
               moment_text(subject.timeline.axis(), std::min(live.back().at, subject.timeline.end())), ".")};
  });
}

Verdict judge_live_set_growth(const Subject& subject) {
  return in_any_run(subject.timeline, [&](const RunSlots& run) -> Verdict {
    const Bytes stated_max = run.largest(&Slot::heap_max);
    const Bytes limit = stated_max > 0 ? stated_max : run.largest(&Slot::committed);
    const std::vector<Sample> live = run.samples(&Slot::least_live);
    const auto floors = live.size() >= 6 ? floors_of(live) : std::nullopt;
    if (!floors || limit == 0) return std::nullopt;

    const auto [first, middle, last] = *floors;
    const bool steady_rise = std::min(middle.size - first.size, last.size - middle.size) >= limit / 50;
    const double growth_in_a_day = static_cast<double>(last.size - first.size) * ratio(kDay, last.at - first.at);
    const Sample& latest = live.back();
    if (!steady_rise || ratio(latest.size, limit) <= 0.6 ||
        growth_in_a_day <= static_cast<double>(limit - latest.size)) {
      return std::nullopt;
    }
    const bool brief = latest.at - live.front().at < 6 * kHour;
    const Position end = std::min(latest.at, subject.timeline.end());
    return Evidence{brief ? Severity::notice : Severity::warning,
                    concat("It rose from ", size_text(first.size), " to ", size_text(latest.size), " (",
                           percent_text(ratio(latest.size, limit)), stated_max > 0 ? " of the" : " of the committed",
                           " heap) ", period_text(subject.timeline.axis(), first.at, end), ".",
                           brief ? " Over so short a time, a cache that is filling looks the same." : "")};
  });
}

Verdict judge_promotion(const Subject& subject) {
  if (subject.timeline.occurrences(Sign::collection).count < 10) return std::nullopt;
  return in_any_run(subject.timeline, [](const RunSlots& run) -> Verdict {
    Slot all;
    for (const Slot& slot : run.slots) all.merge(slot);
    // What was promoted beyond the heap's size cannot have been start-up's lasting data: it died there.
    const Bytes heap = std::max(all.committed, all.most_before);
    if (ratio(all.promoted, all.allocated) <= 0.2 || all.promoted <= heap) return std::nullopt;
    return Evidence{Severity::notice,
                    concat(size_text(all.promoted), " reached the old generation of a ", size_text(heap), " heap: ",
                           percent_text(std::min(ratio(all.promoted, all.allocated), 1.0)), " of what was allocated.")};
  });
}

}  // namespace gctail::report
