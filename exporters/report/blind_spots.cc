#include "exporters/report/blind_spots.h"

#include <algorithm>

#include "exporters/report/words.h"

namespace gctail::report {
namespace {

bool has_pauses(const Subject& subject) { return subject.timeline.occurrences(Sign::pause).count > 0; }

// ZGC and Shenandoah log neither CPU time nor, in their first form, generations.
bool stops_to_collect(const Subject& subject) { return has_pauses(subject) && !is_concurrent(subject.jvm.collector); }

bool lacks_pauses(const Subject& subject) { return !subject.totals.can_see_pauses(); }

bool lacks_stamps(const Subject& subject) { return !subject.timeline.empty() && !subject.timeline.is_mostly_dated(); }

bool lacks_dates(const Subject& subject) {
  return !lacks_stamps(subject) && subject.timeline.axis().clock() == TimeBasis::uptime;
}

bool lacks_heap_max(const Subject& subject) {
  const auto has_max = [](const Slot& slot) { return slot.heap_max > 0; };
  return !subject.timeline.empty() && !subject.jvm.heap_max && std::ranges::none_of(subject.timeline.slots(), has_max);
}

bool lacks_cpu(const Subject& subject) { return stops_to_collect(subject) && !subject.totals.cpu_real; }

bool lacks_generations(const Subject& subject) {
  const auto& young = subject.totals.collections[PauseKind::young];
  return stops_to_collect(subject) && young.begin() != young.end() && !subject.totals.promoted;
}

bool lacks_phases(const Subject& subject) {
  const auto& phases = subject.totals.pause_phase_time;
  return subject.jvm.collector == Collector::g1 && has_pauses(subject) && phases.begin() == phases.end();
}

bool lacks_safepoints(const Subject& subject) { return !subject.timeline.empty() && !subject.totals.gc_safepoint_time; }

// A row with no flag for a format does not apply to it.
struct SpotRule {
  std::string_view id;
  bool (*holds)(const Subject&);
  std::string_view text;
  std::string_view unified_flag;
  std::string_view legacy_flag;
  std::string_view jrockit_flag;
};

constexpr SpotRule kSpotRules[] = {
    {"pauses", lacks_pauses, "Pauses: the JVM has them, but logs none with these flags.", "-Xlog:gc*",
     "-XX:+PrintGCDetails"},
    {"stamps", lacks_stamps, "Time stamps, and so rates and throughput.", "-Xlog:gc*:file=FILE:time,uptime,level,tags",
     "-XX:+PrintGCDateStamps -XX:+PrintGCTimeStamps", "-Xverbosetimestamp"},
    {"dates", lacks_dates, "The date and time of day.", "-Xlog:gc*:file=FILE:time,uptime,level,tags",
     "-XX:+PrintGCDateStamps", "-Xverbosetimestamp"},
    {"generations", lacks_generations, "Sizes by generation, and so promotion.", "-Xlog:gc*", "-XX:+PrintGCDetails"},
    {"cpu", lacks_cpu, "The CPU time of pauses, and so CPU starvation.", "-Xlog:gc*", "-XX:+PrintGCDetails"},
    {"phases", lacks_phases, "The phases of pauses.", "-Xlog:gc*", "-XX:+PrintGCDetails"},
    {"safepoints", lacks_safepoints, "Stops that are not GC, and time to safepoint.", "-Xlog:gc*,safepoint",
     "-XX:+PrintGCApplicationStoppedTime"},
};

std::string_view flag_for(const SpotRule& rule, Format format) {
  switch (format) {
    case Format::unified: return rule.unified_flag;
    case Format::legacy: return rule.legacy_flag;
    case Format::jrockit: return rule.jrockit_flag;
    default: return {};
  }
}

BlindSpot heap_max_spot(const Subject& subject) {
  BlindSpot spot{"heap_max", "The maximum heap, and so how full it is."};
  const Format format = subject.jvm.format;
  if (format != Format::unified && format != Format::legacy && format != Format::openj9) return spot;
  if (!subject.timeline.axis().saw_run_start() && subject.jvm.version.empty()) {
    spot.text += " The log's header is missing.";
  } else if (format == Format::unified) {
    // JDK 11 states it only in a debug line.
    const bool detailed = subject.totals.cpu_real.has_value();
    spot.flag = detailed ? "-Xlog:gc*,gc+heap=debug" : "-Xlog:gc*";
  }
  if (format == Format::legacy) spot.flag = "-Xloggc:FILE on JDK 8";
  return spot;
}

void add_losses(const Totals& totals, std::vector<BlindSpot>& spots) {
  if (const std::int64_t count = totals.lost[LossReason::async_dropped]; count > 0) {
    spots.push_back(
        {"async_dropped", counted(count, "line") + " that -Xlog:async dropped.", "a larger -XX:AsyncLogBufferSize"});
  }
  if (const std::int64_t count = totals.lost[LossReason::rotation_gap]; count > 0) {
    spots.push_back({"rotation_gap", concat("At least ", counted(count, "event"), " in a gap between files.")});
  }
  if (const std::int64_t count = totals.lost[LossReason::unparsed]; count > 0) {
    spots.push_back({"unrecognised", counted(count, "GC line") + " that gctail does not recognise."});
  }
}

}  // namespace

std::vector<BlindSpot> blind_spots_of(const Subject& subject) {
  std::vector<BlindSpot> spots;
  for (const SpotRule& rule : kSpotRules) {
    const std::string_view flag = flag_for(rule, subject.jvm.format);
    if (!flag.empty() && rule.holds(subject)) spots.push_back({rule.id, std::string(rule.text), flag});
  }
  if (lacks_heap_max(subject)) spots.push_back(heap_max_spot(subject));
  add_losses(subject.totals, spots);
  return spots;
}

}  // namespace gctail::report
