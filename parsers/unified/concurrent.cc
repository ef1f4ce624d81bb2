// Reads the concurrent phases that several collectors have.
#include "parsers/unified/concurrent.h"

#include "parsers/unified/run.h"

namespace gctail::unified {
namespace {

// The tags tell the collector if nothing else has yet.
void identify_by_tags(UnifiedRun& run, const UnifiedLine& line) {
  if (run.collector != Collector::unknown) return;
  const std::string_view tags = line.decorations.tags.substr(0, line.decorations.tags.find(' '));
  if (tags == "gc") identify(run, line, Collector::cms);
  if (tags == "gc,marking") identify(run, line, Collector::g1);
  if (tags == "gc,phases" || line.generation) identify(run, line, Collector::zgc);
}

// G1, CMS and ZGC all have a "Concurrent Mark", and the first two a "Concurrent Preclean".
Outcome shared_phase(UnifiedRun& run, UnifiedLine& line) {
  MessageTail tail;
  if (!read_tail(line.rest, tail)) return Outcome::unrecognised;
  identify_by_tags(run, line);
  if (run.collector == Collector::cms) return cms_phase(run, line);
  if (run.collector == Collector::zgc) return zgc_phase(run, line);
  Concurrent event = concurrent_event(line, tail);
  event.nested = line.name == "Concurrent Preclean";
  line.sink.on(event);
  return Outcome::parsed;
}

// Reads a part of a phase, or a phase that a new JDK has added.
Outcome unlisted_phase(UnifiedRun& run, UnifiedLine& line) {
  const std::string_view message = line.message;
  const std::size_t end = message.find_first_of("(0123456789");
  const std::string_view name = message.substr(0, end == std::string_view::npos ? end : end - 1);
  MessageTail tail;
  if (name.find(':') != std::string_view::npos || !read_tail(Cursor(message.substr(name.size())), tail)) {
    return Outcome::unrecognised;
  }
  if (!tail.duration) return Outcome::ignored;
  line.phase = Phase::find_or_other(name);
  Concurrent event = concurrent_event(line, tail);
  event.adds_to_total = run.collector == Collector::shenandoah;
  event.nested = !event.adds_to_total;
  line.sink.on(event);
  return Outcome::parsed;
}

// JDK 9 to 16: "(0.159s)", then "456.0B->272.0B(184.0B) avg 40.4% (0.159s, 0.160s) 0.065ms".
// Later: "189/6248.0B (new), 3/96.0B (deduped), avg 1.5%, 0.065ms of 0.071ms".
Outcome string_deduplication(UnifiedRun& /*run*/, UnifiedLine& line) {
  const auto duration = final_duration(line.message);
  line.sink.on(Concurrent{.at = line.at,
                          .phase = line.phase,
                          .progress = duration ? Progress::finished : Progress::started,
                          .duration = duration});
  return Outcome::parsed;
}

constexpr MessageRule kConcurrentRules[] = {
    {"Concurrent Mark", shared_phase},
    {"Concurrent Preclean", shared_phase},
    {"Concurrent String Deduplication", string_deduplication, Needs::context},
    {"Concurrent ", unlisted_phase},
};

}  // namespace

MessageRules concurrent_rules() { return kConcurrentRules; }

}  // namespace gctail::unified
