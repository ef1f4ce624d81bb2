// Parses the log of the classic JVM of i5/OS.
//
//   GC 3: starting collection, threshold allocation reached.
//   GC 3: current heap(KB) 204800; current threshold(KB) 65536.
//   GC 3: collect (milliseconds) 740.
//   GC 3: current cycle allocation(KB) 10240; previous cycle allocation(KB) 65540.
//
// It collects while the application runs, as the allocation during the current cycle shows, so a collection's time is
// concurrent time. Only one that starts because the heap is at its maximum stops the application. Dates are in the
// system's own order of day, month and year, and are left unread.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/cursor.h"
#include "parsers/format_parser.h"
#include "parsers/numbering.h"

namespace gctail::ibm {

class I5os {
 public:
  static bool claims(std::string_view line);
  Outcome parse(std::string_view line, EventSink& sink);
  void cross(Seam seam);
  bool in_pause() const;

  void fields(auto& archive) {
    archive("ids", ids_);
    archive("identified", identified_);
    archive("causes", causes_);
    archive("heap_size", heap_size_);
  }

 private:
  Outcome read_header(Cursor cursor, EventSink& sink);
  void follow(std::int64_t id, EventSink& sink);
  Outcome read_time(Cursor cursor, const Stamp& at, EventSink& sink);

  Numbering ids_;
  bool identified_ = false;
  // Even and odd ids have a cause each, because a collection may be announced while the previous one still runs.
  std::array<std::optional<Cause>, 2> causes_;
  Optional<Bytes> heap_size_;
};

}  // namespace gctail::ibm
