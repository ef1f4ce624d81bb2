// Reads the lines of CMS, JDK 9 to 13. Its pauses are in pauses.cc.
//
//   GC(2) Concurrent Sweep 7.595ms
//   GC(2) Concurrent Reset 0.586ms
//   GC(2) Old: 29629K->22596K(43712K)
#include "parsers/unified/concurrent.h"
#include "parsers/unified/run.h"

namespace gctail::unified {
namespace {

constexpr std::string_view kSweep = "Concurrent Sweep";
constexpr std::string_view kReset = "Concurrent Reset";

// Reads the old generation's sizes at the start and at the end of a cycle.
Outcome old_generation(UnifiedRun& run, UnifiedLine& line) {
  Memory memory{.at = line.at};
  if (!read_usage(line.rest, memory.areas[Area::old])) return Outcome::unrecognised;
  identify(run, line, Collector::cms);
  run.collectors.cms.complete_cycle(memory);
  line.sink.on(memory);
  return Outcome::parsed;
}

Outcome concurrent_mode_failure(UnifiedRun& run, UnifiedLine& line) {
  identify(run, line, Collector::cms);
  fail_pause(run, line, FailureType::concurrent_mode);
  return Outcome::parsed;
}

constexpr MessageRule kCmsRules[] = {
    {"ParNew: ", generation<Collector::cms, Area::young>},
    {"CMS: ", generation<Collector::cms, Area::old>},
    {"Old: ", old_generation},
    {"Concurrent Abortable Preclean", cms_phase},
    {kSweep, cms_phase},
    {kReset, cms_phase},
    {"Concurrent mode failure", concurrent_mode_failure, Needs::context},
};

}  // namespace

Outcome cms_phase(UnifiedRun& run, UnifiedLine& line) {
  MessageTail tail;
  if (!read_tail(line.rest, tail)) return Outcome::unrecognised;
  identify(run, line, Collector::cms);
  Concurrent event = concurrent_event(line, tail);
  if (tail.duration) {
    if (run.pauses.cpu_due_for == line.gc_id()) run.pauses.cpu_due_for.reset();
    if (line.name == kSweep) run.collectors.cms.end_sweep();
    event.adds_to_total = true;
    event.ends_cycle = line.name == kReset;
  }
  line.sink.on(event);
  return Outcome::parsed;
}

MessageRules cms_rules() { return kCmsRules; }

}  // namespace gctail::unified
