// Parses JRockit's -Xverbose:memory and -Xverbose:gcpause output, from 1.4.2 to R28.
//
//   [gcpause] old collection phase 1 pause time: 2.250000 ms, (start time: 14.100 s)
//   [memory ] 14.100-14.410: GC 61440K->16384K (65536K), sum of pauses 21.500 ms
//   [INFO ][gcpause] [OC#3] [pau]     2.250 ms (14.100000-14.102000)  OC:Initial
//
// If gcpause lists the stops of a collection, each is a pause. If not, the total in its summary line is one pause. An
// old collection is `full` if it has one stop; otherwise its stops are `cycle`. No line shows a pause in progress.
#pragma once

#include <string_view>

#include "parsers/format_parser.h"
#include "parsers/jrockit/listed_stops.h"
#include "parsers/jrockit/prefix.h"
#include "parsers/jrockit/summary.h"
#include "parsers/numbering.h"

namespace gctail::jrockit {

class JRockitParser {
 public:
  static constexpr Format kFormat = Format::jrockit;
  static constexpr bool kStartsLate = true;

  static bool claims(std::string_view line);
  Outcome parse(std::string_view line, EventSink& sink);
  void flush(EventSink& sink);
  void cross(Seam seam, EventSink& sink);
  static bool in_pause(std::string_view /*unfinished_line*/) { return false; }

  void fields(auto& archive) {
    archive("identified", identified_);
    archive("uptime", uptime_);
    archive("ids", ids_);
    archive("has_summaries", has_summaries_);
    archive("stops", stops_);
  }

 private:
  Outcome read_memory(const MessagePrefix& prefix, Cursor cursor, EventSink& sink);
  Outcome read_gcpause(const MessagePrefix& prefix, Cursor cursor, EventSink& sink);
  Outcome read_old_stop(const MessagePrefix& prefix, Cursor cursor, EventSink& sink);
  Outcome read_phase(const MessagePrefix& prefix, Cursor cursor, EventSink& sink);
  void emit_collection(const MessagePrefix& prefix, const SummaryLine& summary, EventSink& sink);
  void list_young(const Stamp& at, Nanos duration, EventSink& sink);
  void start_old(EventSink& sink);
  void start_run(Stamp at, EventSink& sink);
  void identify(const Stamp& at, EventSink& sink);

  bool identified_ = false;
  Nanos uptime_ = 0;  // The last collection ended at this uptime.
  EnumMap<Generation, Numbering> ids_;
  bool has_summaries_ = false;  // The memory module is on, so each collection ends with its summary.
  EnumMap<Generation, ListedStops> stops_;
};

}  // namespace gctail::jrockit
