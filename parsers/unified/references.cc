// Reads reference processing, which each collector and nearly each JDK words in its own way.
#include <utility>

#include "parsers/unified/message_tail.h"
#include "parsers/unified/run.h"

namespace gctail::unified {
namespace {

using enum ReferenceType;

// JDK 9: "SoftReference 0.012ms". JDK 11: "SoftReference:". JDK 21: "SoftReference Discovered: 9, Dropped: 5,
// Processed: 4".
template <ReferenceType Type>
Outcome heading(UnifiedRun& run, UnifiedLine& line) {
  Cursor& rest = line.rest;
  References event{.at = line.at, .type = Type};
  if (rest.eat(" Discovered: ")) {
    event.count = rest.integer();
    event.cleared = integer_after(rest, "Processed:");
  } else {
    run.references = {.type = Type};
    event.duration = final_duration(rest.rest());
  }
  if (event.count || event.duration) line.sink.on(event);
  return Outcome::parsed;
}

Outcome discovered(UnifiedRun& run, UnifiedLine& line) {
  run.references.discovered = line.rest.integer();
  return Outcome::parsed;
}

Outcome cleared(UnifiedRun& run, UnifiedLine& line) {
  const ReferenceList list = std::exchange(run.references, {});
  if (list.type) line.sink.on(References{line.at, *list.type, list.discovered, line.rest.integer()});
  return Outcome::parsed;
}

// Reads one step of the work on one type: "SoftRef: 0.1ms". With several workers, the line is a worker summary.
template <ReferenceType Type>
Outcome step(UnifiedRun& /*run*/, UnifiedLine& line) {
  const auto duration = line.rest.duration();
  if (!duration) return Outcome::unrecognised;
  line.sink.on(References{.at = line.at, .type = Type, .duration = duration});
  return Outcome::parsed;
}

// Shenandoah, and JDK 9: "Soft: 2, Weak: 5, Final: 0, Phantom: 1"
template <Optional<std::int64_t> References::* Figure>
Outcome all_types(UnifiedRun& /*run*/, UnifiedLine& line) {
  for (const ReferenceType type : {soft, weak, final_ref, phantom}) {
    References event{.at = line.at, .type = type};
    event.*Figure = integer_after(line.rest, ":");
    if (event.*Figure) line.sink.on(event);
  }
  return Outcome::parsed;
}

// ZGC: "Soft: 43 encountered, 24 discovered, 5 enqueued", or the same three as a row of a table.
template <ReferenceType Type>
Outcome zgc_counts(UnifiedRun& /*run*/, UnifiedLine& line) {
  const auto figure = [&] {
    line.rest.skip_spaces();
    const auto value = line.rest.integer();
    line.rest.until(',');
    return value;
  };
  const auto encountered = figure();
  const References event{.at = line.at, .type = Type, .count = figure(), .cleared = figure()};
  if (!encountered || !event.count) return Outcome::unrecognised;
  line.sink.on(event);
  return Outcome::parsed;
}

constexpr MessageRule kReferenceRules[] = {
    {"SoftReference", heading<soft>},
    {"WeakReference", heading<weak>},
    {"FinalReference", heading<final_ref>},
    {"PhantomReference", heading<phantom>},
    {"JNI Weak Reference", heading<jni_weak>},
    {"Discovered: ", discovered},
    {"Cleared: ", cleared},
    {"SoftRef: ", step<soft>},
    {"WeakRef: ", step<weak>},
    {"FinalRef: ", step<final_ref>},
    {"PhantomRef: ", step<phantom>},
    {"Ref Counts: ", all_types<&References::count>},
    {"Discovered  references: ", all_types<&References::count>},
    {"Enqueued    references: ", all_types<&References::cleared>},
    {"Soft: ", zgc_counts<soft>},
    {"Weak: ", zgc_counts<weak>},
    {"Final: ", zgc_counts<final_ref>},
    {"Phantom: ", zgc_counts<phantom>},
    {"Soft References: ", zgc_counts<soft>},
    {"Weak References: ", zgc_counts<weak>},
    {"Final References: ", zgc_counts<final_ref>},
    {"Phantom References: ", zgc_counts<phantom>},
};

}  // namespace

MessageRules reference_rules() { return kReferenceRules; }

}  // namespace gctail::unified
