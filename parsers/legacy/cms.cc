#include "parsers/legacy/cms.h"

#include <algorithm>

#include "parsers/legacy/prefix_table.h"
#include "parsers/legacy/run.h"

namespace gctail::legacy {
namespace {

struct CmsPhase {
  std::string_view prefix;
  std::string_view phase;
};
constexpr CmsPhase kCmsPhaseRows[] = {
    {"mark", "Concurrent Mark"},
    {"preclean", "Concurrent Preclean"},
    {"abortable-preclean", "Concurrent Abortable Preclean"},
    {"sweep", "Concurrent Sweep"},
    {"reset", "Concurrent Reset"},
};
constexpr PrefixTable kCmsPhases{kCmsPhaseRows};

Bytes rise(Bytes from, Bytes to) { return to - std::clamp<Bytes>(from, 0, to); }

}  // namespace

void Cms::complete(Memory& memory) {
  const Usage& young = memory.areas[Area::young];
  const Usage& old = memory.areas[Area::old];
  const Optional<Bytes>& after = memory.areas[Area::heap].after;
  if (young.before && old.before && young_after && old_after) {
    memory.allocated = rise(*young_after, *young.before) + rise(*old_after, *old.before);
  }
  young_after = young.after;
  old_after = old.after;
  if (swept) memory.live = after;
  swept = false;
  if (remarked && (!least_after || after < least_after)) least_after = after;
}

bool is_remark(const Pause& pause) { return pause.type && pause.type->name() == "remark"; }

void mark_cms_pause(Line& line, std::string_view type) {
  identify(line, Collector::cms);
  Record& record = line.run.record;
  weigh(record, PauseKind::cycle);
  if (!type.empty()) record.pause.type = PauseType::find(type);
}

void end_cms_pause(Line& line) {
  Cms& cms = line.run.cms;
  const Pause& pause = line.run.record.pause;
  if (line.run.detailed || (pause.kind != PauseKind::full && !pause.type)) return;

  // What follows is stated where the log has details.
  if (pause.kind == PauseKind::full) {
    const Trigger trigger = trigger_of(pause.cause);
    const bool was_needed = trigger == Trigger::pressure || trigger == Trigger::metadata;
    if (cms.marking && was_needed) fail(line, FailureType::concurrent_mode);
  } else if (is_remark(pause)) {
    emit_cycle_end(pause.at, std::nullopt, line.sink);
  } else if (cms.least_after) {
    line.sink.on(Memory{.at = pause.at, .live = cms.least_after});
  }
  cms.remarked = is_remark(pause);
  cms.marking = pause.kind == PauseKind::cycle && !cms.remarked;
  cms.least_after.reset();
}

void read_cms_phase(Line& line) {
  Cursor& rest = line.rest;
  const CmsPhase* const row = kCmsPhases.find(look_ahead(rest));
  if (row == nullptr) return line.puzzled();
  rest.advance(row->prefix.size());
  identify(line, Collector::cms);
  line.run.detailed = true;
  Concurrent event{.at = line.at, .phase = Phase::find_or_other(row->phase), .progress = Progress::started};
  if (!rest.eat("-start]")) {
    event.cpu_time = rest.eat(": ") ? rest.decimal(kSecond) : std::nullopt;
    event.duration = event.cpu_time && rest.eat('/') ? rest.decimal(kSecond) : std::nullopt;
    if (!event.duration || !rest.eat(" secs]")) return line.puzzled();
    event.progress = Progress::finished;
    event.adds_to_total = true;
    event.ends_cycle = row->prefix == "reset";
    line.run.cms.swept |= row->prefix == "sweep";
    line.run.cms.times_due = true;
  }
  line.sink.on(event);
}

void end_precleaning(Line& line, Phase phase, Nanos duration) {
  line.sink.on(Concurrent{.at = line.run.last_stamp, .phase = phase, .duration = duration, .nested = true});
}

}  // namespace gctail::legacy
