// Parses the log of IBM's "sovereign" JVM for Java 1.2 to 1.4, which has one space and collects all of it each time.
//
//   <AF[4]: Allocation Failure. need 4112 bytes, 2210 ms since last AF>
//     <GC(6): GC cycle started Sun Mar  1 10:15:02 2026
//     <GC(6): freed 50331648 bytes, 75% free (100663296/134217728), in 88 ms>
//     <GC(6): mark: 71 ms, sweep: 17 ms, compact: 0 ms>
//   <AF[4]: completed in 93 ms>
//
// Each AF or CON block is one pause. A collection outside a block is one that the application asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/cursor.h"
#include "parsers/format_parser.h"
#include "parsers/numbering.h"

namespace gctail::ibm {

class Sovereign {
 public:
  static bool claims(std::string_view line);
  Outcome parse(std::string_view line, EventSink& sink);
  void flush(EventSink& sink);
  void cross(Seam seam, EventSink& sink);
  bool in_pause() const { return in_block_ || collecting_; }

  void fields(auto& archive) {
    archive("ids", ids_);
    archive("identified", identified_);
    archive("in_block", in_block_);
    archive("collecting", collecting_);
    archive("pause", pause_);
    archive("held", held_);
  }

 private:
  Outcome read_block(bool concurrent, Cursor cursor, EventSink& sink);
  Outcome read_collection(Optional<std::int64_t> id, Cursor cursor, EventSink& sink);
  Outcome read_result(std::int64_t id, Cursor cursor, EventSink& sink);
  void identify(EventSink& sink);
  void emit_pause(EventSink& sink);

  Numbering ids_;
  bool identified_ = false;
  bool in_block_ = false;
  bool collecting_ = false;
  Pause pause_;
  // A collection outside a block is held back, because the next line may end a block that began before the log did.
  bool held_ = false;
};

}  // namespace gctail::ibm
