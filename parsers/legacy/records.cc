#include "parsers/legacy/records.h"

#include <algorithm>
#include <cstdlib>

#include "parsers/legacy/prefix_table.h"
#include "parsers/legacy/run.h"
#include "parsers/legacy/tokens.h"

namespace gctail::legacy {
namespace {

Frame* find_frame(PauseRecord& record, FrameRole role) {
  Frame* const found = std::ranges::find(record.frames, role, &Frame::role);
  return found == record.frames.end() ? nullptr : found;
}

void drop_from(PauseRecord& record, const Frame* frame) {
  while (frame != nullptr && record.frames.end() > frame) record.frames.pop_back();
}

void interrupt_cycle(LegacyLine& line) {
  identify(line, Collector::cms);
  if (find_frame(line.run.record, FrameRole::generation) == nullptr) open_generation(line, Area::old, PauseKind::full);
}

void fail_cycle(LegacyLine& line) {
  interrupt_cycle(line);
  fail(line, FailureType::concurrent_mode);
}

template <FailureType Type>
void failed(LegacyLine& line) {
  fail(line, Type);
}

void mixed(LegacyLine& line) {
  if (line.run.record.open) raise_kind(line.run.record, PauseKind::mixed);
}

void initial_mark(LegacyLine& line) {
  static const std::optional<PauseType> type = PauseType::find("Concurrent Start");
  if (line.run.record.open) line.run.record.pause.type = type;
}

struct RecordNote {
  std::string_view prefix;
  void (*take)(LegacyLine&) = nullptr;
};
constexpr RecordNote kNoteRows[] = {
    {"young)", [](LegacyLine& /*line*/) {}},
    {"mixed)", mixed},
    {"partial)", mixed},
    {"initial-mark)", initial_mark},
    {"to-space exhausted)", failed<FailureType::evacuation>},
    {"to-space overflow)", failed<FailureType::evacuation>},
    {"promotion failed)", failed<FailureType::promotion>},
    {"concurrent mode failure)", fail_cycle},
    {"concurrent mode interrupted)", interrupt_cycle},
};
constexpr PrefixTable kNotes{kNoteRows};

std::optional<Cause> read_new_cause(LegacyLine& line) {
  Cursor next = line.rest;
  if (!next.eat(" (") || kNotes.find(next) != nullptr) return std::nullopt;
  const auto text = read_parenthesised(next);
  if (!text) return std::nullopt;
  const Cause cause = Cause::find_or_other(*text);
  line.run.last_cause.remember({line.rest.data(), next.data()}, cause);
  line.rest = next;
  return cause;
}

// A remark starts its scavenge at once, so a later head is the next pause.
bool is_near(const Stamp& from, const Stamp& to) {
  const auto near = [](Optional<Nanos> a, Optional<Nanos> b) { return !a || !b || std::abs(*b - *a) < kSecond; };
  return from.uptime && to.uptime ? near(from.uptime, to.uptime) : near(from.time, to.time);
}

bool is_scavenge_before_remark(const LegacyLine& line, std::optional<Cause> cause, PauseKind kind) {
  PauseRecord& record = line.run.record;
  if (!record.running() || record.scavenge || record.pause.heap.after || record.pause.cause != cause) return false;
  if (find_frame(record, FrameRole::scavenge) != nullptr || !is_near(record.pause.at, line.at)) return false;
  if (is_remark(record.pause)) return true;
  // Without details or causes, the remark's head is a bare "[GC".
  return line.run.collector == Collector::cms && !line.run.detailed && !cause && kind == PauseKind::young &&
         record.pause.kind == PauseKind::young;
}

void end_frame(LegacyLine& line, Nanos duration) {
  PauseRecord& record = line.run.record;
  const Frame frame = record.frames.back();
  record.frames.pop_back();
  const Stamp& at = record.open ? record.pause.at : line.run.last_stamp;
  switch (frame.role) {
    case FrameRole::references:
      line.sink.on(References{.at = at, .type = frame.reference, .count = frame.count, .duration = duration});
      return;
    case FrameRole::concurrent: end_precleaning(line, frame.phase, duration); return;
    case FrameRole::scavenge:
      record.scavenge = duration;
      release(line.run, line.sink);
      break;
    case FrameRole::part:
    case FrameRole::generation: break;
  }
  line.sink.on(SubPhase{at, frame.phase, duration, !record.frames.empty()});
}

void end_pause(LegacyLine& line, Nanos duration) {
  LegacyRun& run = line.run;
  PauseRecord& record = run.record;
  record.pause.duration = duration;
  if (record.pause.kind == PauseKind::full && record.dialect != Dialect::shenandoah) record.pause.type.reset();
  if (run.collector == Collector::cms) end_cms_pause(line);
  record.open = false;
  record.cpu_due = true;
  run.cms.times_due = false;
  run.safepoints.saw_pause = true;
  run.ids.trust();

  // G1's details end with the sizes. The line of a full collection has the heap's sizes, but not those of its areas.
  const bool evacuates = record.dialect == Dialect::g1 && record.pause.kind != PauseKind::cycle;
  record.pause_due = evacuates && !record.pause.heap.after;
  if (record.pause_due) return;
  line.sink.on(record.pause);
  if (run.collector == Collector::g1 && run.detailed && record.pause.kind == PauseKind::full) return;
  release(run, line.sink);
  record.memory_due = false;
  if (record.dialect == Dialect::g1) end_g1_pause(line);
}

void end_background(LegacyLine& line, Nanos duration) {
  const Phase phase = *line.run.background;
  line.run.background.reset();
  if (line.run.collector == Collector::shenandoah) {
    end_shenandoah_phase(line, phase, duration);
  } else {
    end_precleaning(line, phase, duration);
  }
}

bool ends_record(Cursor rest) {
  rest.skip_spaces();
  return rest.done() || rest.sees("[Times:");
}

// Takes a time that ends a record whose head is lost.
void stray(LegacyLine& line, Nanos duration) {
  if (!line.run.record.open && !line.run.record.pause_due) line.run.record.orphan = duration;
  if (line.run.in_step) line.mark_unrecognised();
  line.mark_ignored();
}

}  // namespace

void begin_pause(LegacyLine& line, Dialect dialect, PauseKind kind) {
  LegacyRun& run = line.run;
  abandon(run, line.sink);
  PauseRecord& record = run.record;
  record.dialect = dialect;
  // Copying a constant is quicker than clearing the struct.
  static constexpr Pause kBlank{.stamped_at_start = true};
  record.pause = kBlank;
  record.pause.at = run.last_stamp;
  record.pause.kind = kind;
  record.pause.announced = dialect != Dialect::headless;
  record.memory.clear();
  record.failed = {};
  record.scavenge.reset();
  record.orphan.reset();
  record.open = record.memory_due = true;
  record.over = run.rotated = false;
  run.in_step |= dialect != Dialect::headless;
}

void begin_collection(LegacyLine& line, PauseKind kind) {
  static const Phase scavenge = Phase::find_or_other("Scavenge");
  const auto cause = read_cause(line);
  if (is_scavenge_before_remark(line, cause, kind)) {
    open_frame(line, {.role = FrameRole::scavenge, .phase = scavenge});
    return;
  }
  begin_pause(line, Dialect::generational, kind);
  line.run.record.pause.cause = cause;
  if (!cause) return;
  const std::string_view name = cause->name();
  if (same_text(name, "ergonomics")) identify(line, Collector::parallel);
  if (starts_with(name, "g1_")) identify(line, Collector::g1);
  if (same_text(name, "cms_initial_mark")) mark_cms_pause(line, "Initial Mark");
  if (same_text(name, "cms_final_remark")) mark_cms_pause(line, "Remark");
}

void ensure_pause(LegacyLine& line) {
  if (!line.run.record.open) begin_pause(line, Dialect::headless, PauseKind::young);
}

void adopt_orphan(LegacyLine& line) {
  const Nanos duration = *line.run.record.orphan;
  identify(line, Collector::g1);
  begin_pause(line, Dialect::g1, PauseKind::young);
  line.run.record.pause = {};
  end_pause(line, duration);
}

std::optional<Cause> read_cause(LegacyLine& line) {
  return line.run.last_cause.eat(line.rest) ? line.run.last_cause.meaning() : read_new_cause(line);
}

void read_note(LegacyLine& line) {
  const RecordNote* const note = kNotes.find(line.rest);
  if (note == nullptr) return;
  line.rest.advance(note->prefix.size());
  line.mark_parsed();
  note->take(line);
}

void open_frame(LegacyLine& line, const Frame& frame) {
  PauseRecord& record = line.run.record;
  // No bracket lies within another of its own name, or within one of references.
  for (const Frame& open : record.frames) {
    if (open.role != FrameRole::references && (open.role != frame.role || open.phase != frame.phase)) continue;
    drop_from(record, &open);
    break;
  }
  if (!record.frames.push_back(frame)) line.mark_unrecognised();
}

void open_generation(LegacyLine& line, std::optional<Area> area, PauseKind kind) {
  static const Phase young = Phase::find_or_other("Young Generation");
  static const Phase old = Phase::find_or_other("Old Generation");
  ensure_pause(line);
  PauseRecord& record = line.run.record;
  drop_from(record, find_frame(record, FrameRole::generation));
  raise_kind(record, kind);
  Frame frame{.role = FrameRole::generation};
  if (area) {
    frame.phase = *area == Area::young ? young : old;
    frame.area = area;
  }
  open_frame(line, frame);
}

void take_sizes(LegacyLine& line, const Usage& sizes, bool after_colon) {
  LegacyRun& run = line.run;
  PauseRecord& record = run.record;
  if (run.collector == Collector::shenandoah && !record.open) {
    run.shenandoah.heap = sizes;
    return;
  }
  const bool names_generations = record.dialect != Dialect::g1 && run.collector != Collector::g1;
  if (after_colon && sizes.before && names_generations && find_frame(record, FrameRole::generation) == nullptr) {
    open_generation(line, std::nullopt, PauseKind::young);
  }
  if (!record.open) return;
  line.mark_parsed();

  Frame* const generation = find_frame(record, FrameRole::generation);
  // Without details, JDK 1.4 and 5 write "[ParNew 45K->12K(128K), 0.01 secs]" for the whole pause.
  if (generation != nullptr && !generation->sized && (after_colon || record.dialect != Dialect::headless)) {
    drop_from(record, generation + 1);
    generation->sized = run.detailed = true;
    if (generation->area) record.memory.areas[*generation->area] = sizes;
    return;
  }
  // The heap's sizes follow all parts, so those that are still open have lost their ends.
  const Frame* const scavenge = sizes.before ? find_frame(record, FrameRole::scavenge) : nullptr;
  drop_from(record, scavenge != nullptr ? scavenge + 1 : record.frames.begin());
  if (sizes.before) {
    record.pause.heap = record.memory.areas[Area::heap] = sizes;
    return;
  }
  if (record.dialect == Dialect::g1) return;
  record.pause.heap.after = sizes.after;
  record.pause.heap.committed = sizes.committed;
  if (record.pause.kind == PauseKind::young) mark_cms_pause(line, record.scavenge ? "Remark" : "");
}

void take_reference_count(LegacyLine& line, std::int64_t count) {
  PauseRecord& record = line.run.record;
  Frame* const frame = find_frame(record, FrameRole::references);
  if (frame == nullptr) return;
  if (frame->count) {
    line.sink.on(References{.at = record.pause.at, .type = ReferenceType::cleaner, .count = count});
  } else {
    frame->count = count;
  }
}

void take_time(LegacyLine& line, Nanos duration) {
  LegacyRun& run = line.run;
  PauseRecord& record = run.record;
  const bool in_frame = !record.frames.empty();
  const bool lacks_sizes = in_frame
                               ? record.frames.back().role == FrameRole::generation && !record.frames.back().sized
                               : (record.dialect == Dialect::generational || record.dialect == Dialect::headless) &&
                                     !record.pause.heap.after;
  if (run.background && (lacks_sizes || (!in_frame && !record.open))) {
    end_background(line, duration);
  } else if (in_frame) {
    end_frame(line, duration);
  } else if (record.open && (!lacks_sizes || (record.dialect != Dialect::headless && ends_record(line.rest)))) {
    end_pause(line, duration);
  } else {
    stray(line, duration);
    return;
  }
  line.mark_parsed();
}

void raise_kind(PauseRecord& record, PauseKind kind) {
  if (record.pause.kind != PauseKind::full && kind != PauseKind::young) record.pause.kind = kind;
}

void fail(LegacyLine& line, FailureType type) {
  PauseRecord& record = line.run.record;
  if (!record.open || record.failed[type]) return;
  record.failed[type] = true;
  record.pause.failure = type;
  line.sink.on(Failure{record.pause.at, type});
}

}  // namespace gctail::legacy
