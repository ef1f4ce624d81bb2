#include "parsers/unified/cms.h"

#include "parsers/unified/concurrent.h"
#include "parsers/unified/run.h"

namespace gctail::unified {
namespace {

constexpr std::string_view kSweep = "Concurrent Sweep";
constexpr std::string_view kReset = "Concurrent Reset";

// The old generation at the start and at the end of a cycle.
Outcome old_generation(Run& run, Line& line) {
  Memory memory{.at = line.at, .scope = Scope::whole};
  Usage& old = memory.areas[Area::old];
  if (!read_usage(line.rest, old)) return Outcome::unrecognised;
  identify(run, line, Collector::cms);
  // A cycle that a full collection took over prints this too, long after that collection gave the live set.
  if (!run.cms.swept) memory.scope = Scope::reading;
  if (run.cms.swept) memory.live = saturating_add(*old.after, run.cms.young_after.value_or(0));
  run.cms.swept = false;
  line.sink.on(memory);
  return Outcome::parsed;
}

Outcome concurrent_mode_failure(Run& run, Line& line) {
  identify(run, line, Collector::cms);
  fail_pause(run, line, FailureType::concurrent_mode);
  return Outcome::parsed;
}

constexpr Rule kCmsRules[] = {
    {"ParNew: ", generation<Collector::cms, Area::young>},
    {"CMS: ", generation<Collector::cms, Area::old>},
    {"Old: ", old_generation},
    {"Concurrent Abortable Preclean", cms_phase},
    {kSweep, cms_phase},
    {kReset, cms_phase},
    {"Concurrent mode failure", concurrent_mode_failure, Needs::context},
};

}  // namespace

void Cms::complete(Memory& memory) {
  const Usage& young = memory.areas[Area::young];
  const Usage& old = memory.areas[Area::old];
  if (young.before && old.before && young_after && old_after) {
    const auto growth = [](Bytes from, Bytes to) { return from >= 0 && from < to ? to - from : 0; };
    memory.allocated = saturating_add(growth(*young_after, *young.before), growth(*old_after, *old.before));
  }
  young_after = young.after;
  old_after = old.after;
  if (swept) memory.live = memory.areas[Area::heap].after;
  swept = false;
}

Outcome cms_phase(Run& run, Line& line) {
  Record record;
  if (!read_record(line.rest, record)) return Outcome::unrecognised;
  identify(run, line, Collector::cms);
  Concurrent event = concurrent_event(line, record);
  if (record.duration) {
    if (run.pauses.awaits_cpu == line.gc_id()) run.pauses.awaits_cpu.reset();
    if (line.name == kSweep) {
      run.cms.in_cycle = false;
      run.cms.swept = true;
    }
    event.adds_to_total = true;
    event.ends_cycle = line.name == kReset;
  }
  line.sink.on(event);
  return Outcome::parsed;
}

// The JVM says "Concurrent mode failure" at level debug only. This is the condition on which it does.
void interrupt_cms_cycle(Run& run, const Line& line, const Record& record) {
  if (!run.cms.in_cycle) return;
  run.cms.in_cycle = false;
  const Trigger trigger = trigger_of(record.qualifiers.empty() ? std::nullopt : Cause::find(record.qualifiers.front()));
  if (trigger == Trigger::pressure || trigger == Trigger::metadata) fail_pause(run, line, FailureType::concurrent_mode);
}

Rules cms_rules() { return kCmsRules; }

}  // namespace gctail::unified
