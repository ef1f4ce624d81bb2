#include "analysis/blind_spots.h"

#include <ranges>

namespace gctail {
namespace {

bool has_pauses(const ObservedJvm& jvm) { return jvm.timeline.occurrences(Sign::pause).count > 0; }

// ZGC and Shenandoah log neither CPU time nor, in their first form, generations.
bool stops_to_collect(const ObservedJvm& jvm) { return has_pauses(jvm) && !is_concurrent(jvm.identity.collector); }

bool lacks_pauses(const ObservedJvm& jvm) { return !jvm.totals.can_see_pauses(); }

bool lacks_stamps(const ObservedJvm& jvm) { return !jvm.timeline.empty() && !jvm.timeline.is_mostly_dated(); }

bool lacks_dates(const ObservedJvm& jvm) {
  return !lacks_stamps(jvm) && jvm.timeline.axis().basis() == TimeBasis::uptime;
}

bool lacks_cpu(const ObservedJvm& jvm) { return stops_to_collect(jvm) && !jvm.totals.cpu_real; }

bool lacks_generations(const ObservedJvm& jvm) {
  return stops_to_collect(jvm) && !std::ranges::empty(jvm.totals.collections[PauseKind::young]) && !jvm.totals.promoted;
}

bool lacks_phases(const ObservedJvm& jvm) {
  return jvm.identity.collector == Collector::g1 && has_pauses(jvm) && std::ranges::empty(jvm.totals.pause_phase_time);
}

bool lacks_safepoints(const ObservedJvm& jvm) { return !jvm.timeline.empty() && !jvm.totals.gc_safepoint_time; }

std::string_view flag_for(const BlindSpotType& type, Format format) {
  if (format == Format::unified) return type.unified_flag;
  if (format == Format::legacy) return type.legacy_flag;
  return format == Format::jrockit ? type.jrockit_flag : "";
}

constexpr std::string_view kDetails = "-XX:+PrintGCDetails";
constexpr std::string_view kDecorated = "-Xlog:gc*:file=FILE:time,uptime,level,tags";
constexpr BlindSpotType kMissingFlags[] = {
    {"pauses", "Pauses: the JVM has them, but logs none with these flags.", lacks_pauses, "-Xlog:gc*", kDetails},
    {"stamps", "Time stamps, and so rates and throughput.", lacks_stamps, kDecorated,
     "-XX:+PrintGCDateStamps -XX:+PrintGCTimeStamps", "-Xverbosetimestamp"},
    {"dates", "The date and time of day.", lacks_dates, kDecorated, "-XX:+PrintGCDateStamps", "-Xverbosetimestamp"},
    {"generations", "Sizes by generation, and so promotion.", lacks_generations, "-Xlog:gc*", kDetails},
    {"cpu", "The CPU time of pauses, and so CPU starvation.", lacks_cpu, "-Xlog:gc*", kDetails},
    {"phases", "The phases of pauses.", lacks_phases, "-Xlog:gc*", kDetails},
    {"safepoints", "Stops that are not GC, and time to safepoint.", lacks_safepoints, "-Xlog:gc*,safepoint",
     "-XX:+PrintGCApplicationStoppedTime"},
};

constexpr BlindSpotType kNoHeapMax{"heap_max", "The maximum heap, and so how full it is."};
constexpr BlindSpotType kNoHeader{"heap_max", "The maximum heap, and so how full it is. The log's header is missing."};
constexpr BlindSpotType kAsyncDropped{"async_dropped", "{count} line{s} that -Xlog:async dropped."};
constexpr BlindSpotType kRotationGap{"rotation_gap", "At least {count} event{s} in a gap between files."};
constexpr BlindSpotType kUnrecognised{"unrecognised", "{count} GC line{s} that gctail does not recognise."};
constexpr BlindSpotType kNoPauseLines{"pause_lines", "ZGC's own pause times; its longer safepoints stand in."};
constexpr BlindSpotType kNoSinglePauses{"single_pauses",
                                        "Single pauses: the log has summaries, so percentiles are estimates."};

BlindSpot missing_heap_max(const ObservedJvm& jvm) {
  const Format format = jvm.identity.format;
  const bool has_header = jvm.timeline.axis().saw_run_start() || !jvm.identity.version.empty();
  if (format == Format::legacy) return {has_header ? &kNoHeapMax : &kNoHeader, 0, "-Xloggc:FILE on JDK 8"};
  if (format != Format::unified && format != Format::openj9) return {&kNoHeapMax};
  if (!has_header || format == Format::openj9) return {has_header ? &kNoHeapMax : &kNoHeader};
  // A log with CPU times was written with gc* already. JDK 11 states the maximum only in a debug line.
  return {&kNoHeapMax, 0, jvm.totals.cpu_real ? "-Xlog:gc*,gc+heap=debug" : "-Xlog:gc*"};
}

}  // namespace

std::vector<BlindSpot> blind_spots_of(const ObservedJvm& jvm) {
  std::vector<BlindSpot> spots;
  for (const BlindSpotType& type : kMissingFlags) {
    const std::string_view flag = flag_for(type, jvm.identity.format);
    if (!flag.empty() && type.rule(jvm)) spots.push_back({&type, 0, flag});
  }
  if (!jvm.timeline.empty() && !jvm.identity.heap_max && merged(jvm.timeline.slots()).heap_max == 0) {
    spots.push_back(missing_heap_max(jvm));
  }
  const auto add_loss = [&](const BlindSpotType& type, LossReason reason, std::string_view flag = {}) {
    if (jvm.totals.lost[reason] > 0) spots.push_back({&type, jvm.totals.lost[reason], flag});
  };
  add_loss(kAsyncDropped, LossReason::async_dropped, "a larger -XX:AsyncLogBufferSize");
  add_loss(kRotationGap, LossReason::rotation_gap);
  add_loss(kUnrecognised, LossReason::unparsed);
  if (jvm.has_pauses_from_safepoints) spots.push_back({&kNoPauseLines, 0, "-Xlog:gc*"});
  if (jvm.has_estimated_pauses) spots.push_back({&kNoSinglePauses});
  return spots;
}

}  // namespace gctail
