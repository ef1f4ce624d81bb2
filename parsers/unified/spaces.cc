#include "parsers/unified/spaces.h"

#include "parsers/unified/message_tail.h"
#include "parsers/unified/run.h"

namespace gctail::unified {
namespace {

bool read_new_metaspace(Spaces& spaces, Cursor rest) {
  const std::string_view text = rest.rest();
  Spaces::Metaspace sizes;
  if (!read_usage(rest, sizes.whole)) return false;
  if (!rest.eat(" NonClass: ")) {
    // The older form, with nothing in parentheses before the arrow, ends in the reserved size.
    if (text.find(")->") == std::string_view::npos) sizes.whole.committed.reset();
  } else if (rest.until(' ') && rest.eat("Class: ")) {
    read_usage(rest, sizes.classes);
  }
  spaces.last_metaspace.remember(text, sizes);
  return true;
}

bool read_metaspace(Spaces& spaces, Cursor rest, Memory& memory) {
  Cursor repeated = rest;
  if (!(spaces.last_metaspace.eat(repeated) && repeated.done()) && !read_new_metaspace(spaces, rest)) return false;
  memory.areas[Area::metaspace] = spaces.last_metaspace.meaning().whole;
  memory.areas[Area::class_space] = spaces.last_metaspace.meaning().classes;
  return true;
}

// Shenandoah and Epsilon print metaspace outside any pause.
Outcome lone_metaspace(UnifiedRun& run, UnifiedLine& line) {
  Memory memory{.at = line.at};
  if (!read_metaspace(run.spaces, line.rest, memory)) return Outcome::unrecognised;
  if (run.collector == Collector::shenandoah) run.collectors.shenandoah.end_short_cycle(line.sink);
  line.sink.on(memory);
  return Outcome::parsed;
}

// ZGC: "Metaspace: 40M used, 41M committed, 1088M reserved"
Outcome metaspace_reading(UnifiedRun& run, UnifiedLine& line) {
  const std::string_view sizes = line.rest.rest();
  const Usage usage{.after = labelled_size(sizes, " used"), .committed = labelled_size(sizes, " committed")};
  if (!usage.after) return Outcome::unrecognised;
  if (line.at.gc_id) {
    run.collectors.zgc.metaspace = usage;
  } else {
    Memory memory{.at = line.at};
    memory.areas[Area::metaspace] = usage;
    line.sink.on(memory);
  }
  return Outcome::parsed;
}

Outcome metaspace(UnifiedRun& run, UnifiedLine& line) {
  if (line.message.ends_with(" reserved") || line.message.ends_with(" used")) return metaspace_reading(run, line);
  if (!line.at.gc_id || run.collector == Collector::shenandoah) return lone_metaspace(run, line);
  return read_metaspace(run.spaces, line.rest, run.spaces.of(line.gc_id())) ? Outcome::parsed : Outcome::unrecognised;
}

// This report precedes an OutOfMemoryError for metaspace.
Outcome metaspace_exhausted(UnifiedRun& run, UnifiedLine& line) {
  fail(run, line, FailureType::out_of_memory);
  return Outcome::parsed;
}

// The line opens a summary that only repeats the sizes.
Outcome summary(UnifiedRun& run, UnifiedLine& /*line*/) {
  run.verbose = true;
  return Outcome::ignored;
}

constexpr MessageRule kSpaceRules[] = {
    {"Heap before GC", summary},
    {"Heap Before GC", summary},
    {"Metaspace: ", metaspace, Needs::context},
    {"Metaspace (data) allocation failed", metaspace_exhausted, Needs::context},
    {"Metaspace (class) allocation failed", metaspace_exhausted, Needs::context},
};

}  // namespace

Outcome read_generation(UnifiedRun& run, UnifiedLine& line, Collector collector, Area area) {
  Usage usage;
  if (!read_usage(line.rest, usage)) return Outcome::unrecognised;
  identify(run, line, collector);
  // These sizes would replace those of a held pause, so it is emitted first, unless they are its outer pause's.
  const auto& held = run.pauses.held;
  if (held && held->at.gc_id < line.gc_id()) close_pauses(run, line.sink);

  auto& areas = run.spaces.of(line.gc_id()).areas;
  areas[area] = usage;
  if (line.rest.eat(" Eden: ") && read_usage(line.rest, areas[Area::eden]) && line.rest.eat(" From: ")) {
    read_usage(line.rest, areas[Area::survivor]);
  }
  return Outcome::parsed;
}

MessageRules space_rules() { return kSpaceRules; }

}  // namespace gctail::unified
