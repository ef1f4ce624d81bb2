// All that is remembered about one run of a JVM, and the line that is being read.
#pragma once

#include <optional>

#include "base/cursor.h"
#include "model/events.h"
#include "parsers/collectors/collectors.h"
#include "parsers/format_parser.h"
#include "parsers/gc_ids.h"
#include "parsers/legacy/cms.h"
#include "parsers/legacy/g1.h"
#include "parsers/legacy/heap_summary.h"
#include "parsers/legacy/records.h"
#include "parsers/legacy/safepoints.h"
#include "parsers/legacy/shenandoah.h"
#include "parsers/legacy/tokens.h"
#include "parsers/repeat.h"

namespace gctail::legacy {

struct Run {
  Collector collector = Collector::unknown;
  bool detailed = false;  // -XX:+PrintGCDetails
  bool rotated = false;   // the next header is a repeat
  bool in_step = false;   // a head was seen since the log was joined, so an end without one is damage
  Stamp last_stamp;       // for a head whose own went to another thread's line
  Optional<Nanos> uptime;
  GcIds ids;
  Record record;
  std::optional<Phase> background;  // a concurrent bracket that was opened outside any pause
  Collectors collectors;
  CmsLines cms;
  G1Lines g1;
  ShenandoahLines shenandoah;
  HeapSummary summary;
  Safepoints safepoints;
  StampReader stamps;
  Repeat<std::optional<Cause>, 48> last_cause;  // " (Allocation Failure)"

  template <class Archive>
  void fields(Archive& archive) {
    archive("collector", collector);
    archive("detailed", detailed);
    archive("rotated", rotated);
    archive("in_step", in_step);
    archive("last_stamp", last_stamp);
    archive("uptime", uptime);
    archive("ids", ids);
    archive("record", record);
    archive("background", background);
    archive("collectors", collectors);
    archive("cms", cms);
    archive("g1", g1);
    archive("shenandoah", shenandoah);
    archive("summary", summary);
    archive("safepoints", safepoints);
  }
};

struct Line {
  Run& run;
  EventSink& sink;
  Cursor rest;
  Stamp at;              // the stamp before the token that is being read
  bool stamped = false;  // `at` is set
  bool leading = true;   // nothing but the stamp precedes the token
  Outcome outcome = Outcome::foreign;

  void end_token() {
    if (stamped) at = {};
    leading = stamped = false;
  }

  // The worst outcome of its tokens is the line's.
  void understood() {
    if (outcome != Outcome::unrecognised) outcome = Outcome::parsed;
  }
  void known() {
    if (outcome == Outcome::foreign) outcome = Outcome::ignored;
  }
  void puzzled() { outcome = Outcome::unrecognised; }
};

// Emits the sizes of the record as one Memory event.
void emit_memory(Run& run, EventSink& sink);
// Emits what was held for figures that may follow.
void release(Run& run, EventSink& sink);
// Gives up the open record, whose end is lost.
void abandon(Run& run, EventSink& sink);
void restart(Line& line, const Stamp& at, bool announced);
// Starts a new run where the uptime has fallen. Stamps within a line may be glued to other digits, and are not trusted.
void follow_clock(Line& line);

void identify(Line& line, Collector collector);
// For evidence that fits other collectors too.
inline void presume(Line& line, Collector collector) {
  if (line.run.collector == Collector::unknown) identify(line, collector);
}

}  // namespace gctail::legacy
