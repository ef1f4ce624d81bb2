#include "parsers/unified/sub_phases.h"

#include "parsers/scan_pattern.h"
#include "parsers/unified/message_tail.h"

namespace gctail::unified {
namespace {

constexpr std::size_t kTopIndent = 2;
constexpr std::string_view kTimeUnit = " (ms)";
constexpr std::int64_t kThousandths = 1000;

std::string_view trimmed(std::string_view text) {
  while (text.ends_with(' ') || text.ends_with(':')) text.remove_suffix(1);
  return text;
}

// `figures` follow "Min:".
bool read_worker_summary(const UnifiedLine& line, std::string_view name, Cursor figures) {
  const bool has_unit = name.ends_with(kTimeUnit);
  if (has_unit) name.remove_suffix(kTimeUnit.size());
  figures.skip_spaces();
  // The weak-reference stores are timed without a unit. A count can be told from them, as its minimum has no fraction.
  Cursor after_whole = figures;
  after_whole.integer();
  const bool timed = has_unit || !after_whole.sees(", ");
  const std::int64_t unit = timed ? kMillisecond : kThousandths;
  const auto figure = [&](std::string_view label) {
    if (!figures.eat(label)) return Optional<std::int64_t>{};
    figures.skip_spaces();
    return figures.decimal(unit);
  };
  WorkerSummary event{.at = line.at, .phase = Phase::find_or_other(name), .counts_items = !timed};
  event.min = figures.decimal(unit);
  if (!event.min) return false;
  event.average = figure(", Avg:");
  event.max = figure(", Max:");
  event.diff = figure(", Diff:");
  event.sum = figure(", Sum:");
  event.workers = integer_after(figures, ", Workers:");
  line.sink.on(event);
  return true;
}

// "Name: 0.1ms", "Name (ms): Min: ..." or "Name   Min: ..."
bool read_after_colon(const UnifiedLine& line, std::string_view name, Cursor value) {
  if (name.ends_with(" Min")) return read_worker_summary(line, trimmed(name.substr(0, name.size() - 4)), value);
  value.skip_spaces();
  if (value.eat("Min:")) return read_worker_summary(line, name, value);
  const auto duration = value.duration();
  if (!duration || (!value.done() && value.rest().find_first_not_of(' ') != std::string_view::npos)) return false;
  const auto phase = Phase::find(name);
  if (!phase && line.indent == 0) return false;
  line.sink.on(SubPhase{line.at, phase.value_or(Phase{}), *duration, line.indent != kTopIndent});
  return true;
}

// "Name 0.1ms" or "Name". An unknown name in this form could be a new kind of pause, and is left to be reported.
bool read_nested_phase(const UnifiedLine& line) {
  const auto duration = final_duration(line.message);
  const auto phase = Phase::find(duration ? line.message.substr(0, line.message.rfind(' ')) : line.message);
  if (phase && duration) line.sink.on(SubPhase{line.at, *phase, *duration, true});
  return phase.has_value();
}

Outcome named_phase(UnifiedLine& line, bool nested) {
  MessageTail tail;
  if (!read_tail(line.rest, tail)) return Outcome::unrecognised;
  if (tail.duration) line.sink.on(SubPhase{line.at, line.phase, *tail.duration, nested});
  return Outcome::parsed;
}

// "Phase 1: Reference Processing 0.193ms" lies within the phase of that number.
Outcome numbered_part(UnifiedRun& /*run*/, UnifiedLine& line) {
  if (!line.rest.integer() || !line.rest.eat(": ")) return Outcome::unrecognised;
  if (const auto duration = final_duration(line.message)) {
    const std::string_view rest = line.rest.rest();
    line.sink.on(SubPhase{line.at, Phase::find_or_other(rest.substr(0, rest.rfind(' '))), *duration, true});
  }
  return Outcome::parsed;
}

// "2 workers of 8 for evacuation", "2 of 8 workers for init marking", "2 Workers for Old Generation", "2 workers"
Outcome workers(UnifiedRun& /*run*/, UnifiedLine& line) {
  Cursor& rest = line.rest;
  const auto used = rest.integer();
  if (!used) return Outcome::unrecognised;
  Workers event{.at = line.at, .used = *used};
  if (rest.eat(" workers of ")) {
    event.available = rest.integer();
  } else {
    if (rest.eat(" of ")) event.available = rest.integer();
    if (!rest.eat(" workers") && !rest.eat(" Workers")) return Outcome::unrecognised;
  }
  if (rest.eat(" for ")) event.task = Phase::find(trimmed(rest.rest()));
  line.sink.on(event);
  return Outcome::parsed;
}

// Every G1 pause has these lines, so they have rules, which are quicker than read_timed_part().
Outcome part_of_evacuation(UnifiedRun& /*run*/, UnifiedLine& line) {
  const auto [found, duration] = match<": {ms.1}ms">(line.rest);
  // "Other" is what the rounded parts leave, which can be negative.
  if (!found) return line.name == "Other" && line.rest.sees(": -") ? Outcome::ignored : Outcome::unrecognised;
  line.sink.on(SubPhase{line.at, line.phase, duration, line.indent > kTopIndent});
  return Outcome::parsed;
}

constexpr MessageRule kSubPhaseRules[] = {
    {"Pre Evacuate Collection Set", part_of_evacuation},
    {"Merge Heap Roots", part_of_evacuation},
    {"Evacuate Collection Set", part_of_evacuation},
    {"Post Evacuate Collection Set", part_of_evacuation},
    {"Other", part_of_evacuation},
    {"Using ", workers, Needs::context},
    {"Phase 1: Mark live objects", full_collection_phase},
    {"Phase 2: Compute new object addresses", full_collection_phase},
    {"Phase 2: Prepare for compaction", full_collection_phase},
    {"Phase 2: Prepare compaction", full_collection_phase},
    {"Phase 3: Adjust pointers", full_collection_phase},
    {"Phase 4: Move objects", full_collection_phase},
    {"Phase 4: Compact heap", full_collection_phase},
    {"Phase 5: Reset Metadata", full_collection_phase},
    {"Phase 5: Full GC epilog", full_collection_phase},
    {"Phase ", numbered_part},
};

}  // namespace

bool read_timed_part(const UnifiedLine& line) {
  Cursor cursor(line.message);
  const auto name = cursor.until(':');
  if (name && read_after_colon(line, *name, cursor)) return true;
  return line.message.ends_with(" skipped") || read_nested_phase(line);
}

Outcome full_collection_phase(UnifiedRun& /*run*/, UnifiedLine& line) { return named_phase(line, false); }

Outcome part_of_pause(UnifiedRun& /*run*/, UnifiedLine& line) {
  // If more words follow, the line names one of the many kinds of root.
  return named_phase(line, true) == Outcome::parsed ? Outcome::parsed : Outcome::ignored;
}

MessageRules sub_phase_rules() { return kSubPhaseRules; }

}  // namespace gctail::unified
