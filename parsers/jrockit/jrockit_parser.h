// JRockit's -Xverbose:memory and -Xverbose:gcpause output, from 1.4.2 to R28.
//
//   [gcpause] old collection phase 1 pause time: 2.250000 ms, (start time: 14.100 s)
//   [memory ] 14.100-14.410: GC 61440K->16384K (65536K), sum of pauses 21.500 ms
//   [INFO ][gcpause] [OC#3] [pau]     2.250 ms (14.100000-14.102000)  OC:Initial
//
// Where gcpause lists the stops of a collection, each is a pause. Otherwise its summary's total is one. An old
// collection done in one stop is `full`, and the stops of any other are `cycle`. No line shows a pause while it runs.
#pragma once

#include <cstdint>
#include <optional>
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

  template <class Archive>
  void fields(Archive& archive) {
    archive("identified", identified_);
    archive("uptime", uptime_);
    archive("ids", ids_);
    archive("has_summaries", has_summaries_);
    archive("stops", stops_);
  }

 private:
  Outcome read_memory(const Prefix& prefix, Cursor cursor, EventSink& sink);
  Outcome read_gcpause(const Prefix& prefix, Cursor cursor, EventSink& sink);
  Outcome read_old_stop(const Prefix& prefix, Cursor cursor, EventSink& sink);
  Outcome read_phase(const Prefix& prefix, Cursor cursor, EventSink& sink);
  void emit_collection(const Prefix& prefix, const Summary& summary, EventSink& sink);
  void list_young(const Stamp& at, Nanos duration, EventSink& sink);
  void start_old(EventSink& sink);
  void start_run(Stamp at, EventSink& sink);
  void identify(const Stamp& at, EventSink& sink);

  bool identified_ = false;
  Nanos uptime_ = 0;  // the end of the last collection
  EnumMap<Generation, Numbering> ids_;
  bool has_summaries_ = false;  // the memory module is on, so each collection ends with its summary
  EnumMap<Generation, ListedStops> stops_;
};

}  // namespace gctail::jrockit
