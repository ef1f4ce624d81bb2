#include "exporters/report/verdicts.h"
#include "exporters/report/words.h"

namespace gctail::report {
namespace {

bool occurred(const Subject& subject, Sign sign) { return subject.timeline.occurrences(sign).count > 0; }

// "3 Full GCs took 1.2 s, the last at ..."
std::string tally(const Subject& subject, Sign sign, std::string_view noun) {
  const Occurrences seen = subject.timeline.occurrences(sign);
  return concat(counted(seen.count, noun), seen.time > 0 ? " took " + duration_text(seen.time) : "",
                seen.count > 1 ? ", the last " : ", ", moment_text(subject.timeline.axis(), seen.last), ".");
}

Verdict if_any(const Subject& subject, Sign sign, std::string_view noun, Severity severity = Severity::warning) {
  if (!occurred(subject, sign)) return std::nullopt;
  return Evidence{severity, tally(subject, sign, noun)};
}

// "3 pauses over 1 s, the longest 4.2 s at ..."
Verdict if_any_over(const Subject& subject, Sign sign, std::string_view noun, Nanos limit) {
  const Occurrences seen = subject.timeline.occurrences(sign);
  if (seen.count == 0) return std::nullopt;
  return Evidence{Severity::warning, concat(counted(seen.count, noun), " over ", duration_text(limit),
                                            seen.count > 1 ? ", the longest " : ": ", duration_text(seen.longest),
                                            ", ending ", moment_text(subject.timeline.axis(), seen.longest_at), ".")};
}

}  // namespace

Verdict judge_out_of_memory(const Subject& subject) {
  return if_any(subject, Sign::out_of_memory, "out-of-memory or overhead-limit error", Severity::critical);
}

Verdict judge_thrashing(const Subject& subject) {
  const Occurrences seen = subject.timeline.occurrences(Sign::thrashing);
  if (seen.count == 0) return std::nullopt;
  const Occurrences full = subject.timeline.occurrences(Sign::pressure_full_gc);
  return Evidence{
      Severity::critical,
      concat("Full GCs followed each other and freed little, last ", moment_text(subject.timeline.axis(), seen.last),
             ". Lack of memory caused ", counted(full.count, "Full GC"), " taking ", duration_text(full.time), ".")};
}

Verdict judge_long_pauses(const Subject& subject) {
  Verdict verdict = if_any_over(subject, Sign::long_pause, "pause", long_pause_limit(subject.jvm.collector));
  if (subject.timeline.occurrences(Sign::long_pause).longest > 5 * kSecond) verdict->severity = Severity::critical;
  return verdict;
}

Verdict judge_unexpected_full_gcs(const Subject& subject) {
  return if_any(subject, Sign::unexpected_full_gc, "Full GC");
}

Verdict judge_evacuation_failures(const Subject& subject) {
  return if_any(subject, Sign::evacuation_failure, "failed evacuation");
}

Verdict judge_promotion_failures(const Subject& subject) {
  return if_any(subject, Sign::promotion_failure, "failed promotion");
}

Verdict judge_concurrent_mode_failures(const Subject& subject) {
  return if_any(subject, Sign::concurrent_mode_failure, "abandoned concurrent cycle");
}

Verdict judge_degenerated_cycles(const Subject& subject) {
  return if_any(subject, Sign::degenerated_cycle, "degenerated cycle");
}

Verdict judge_humongous_allocation(const Subject& subject) {
  const std::int64_t humongous = subject.timeline.occurrences(Sign::humongous_gc).count;
  const std::int64_t all = subject.timeline.occurrences(Sign::collection).count;
  if (humongous < 3 || ratio(humongous, all) < 0.05) return std::nullopt;
  return Evidence{Severity::notice,
                  concat("Objects of half a region or more caused ", count_text(humongous), " of ",
                         counted(all, "collection"), " (", percent_text(ratio(humongous, all)), ").")};
}

Verdict judge_explicit_gcs(const Subject& subject) {
  if (!occurred(subject, Sign::repeated_explicit)) return std::nullopt;
  return if_any(subject, Sign::explicit_full_gc, "requested Full GC",
                occurred(subject, Sign::frequent_explicit) ? Severity::warning : Severity::notice);
}

Verdict judge_metaspace_gcs(const Subject& subject) {
  if (!occurred(subject, Sign::frequent_metaspace)) return std::nullopt;
  return Evidence{Severity::warning, "Beyond those of start-up, " + tally(subject, Sign::metaspace_gc, "collection")};
}

Verdict judge_time_to_safepoint(const Subject& subject) {
  return if_any_over(subject, Sign::slow_reach, "wait", kSlowReach);
}

Verdict judge_other_safepoints(const Subject& subject) {
  return if_any_over(subject, Sign::long_other_safepoint, "stop", kLongOtherSafepoint);
}

}  // namespace gctail::report
