// The CMS collector, JDK 9 to 13. Its pauses are in pauses.cc.
//
//   GC(2) Concurrent Sweep 7.595ms
//   GC(2) Concurrent Reset 0.586ms
//   GC(2) Old: 29629K->22596K(43712K)
#pragma once

#include <optional>

#include "model/events.h"
#include "parsers/unified/record.h"
#include "parsers/unified/rules.h"

namespace gctail::unified {

struct Cms {
  bool in_cycle = false;  // from the initial mark to the end of the sweep
  bool swept = false;     // and the log has not yet shown what was left
  Optional<Bytes> young_after;
  Optional<Bytes> old_after;

  // Adds what the sweeps between collections would hide.
  void complete(Memory& memory);

  template <class Archive>
  void fields(Archive& archive) {
    archive("in_cycle", in_cycle);
    archive("swept", swept);
    archive("young_after", young_after);
    archive("old_after", old_after);
  }
};

Outcome cms_phase(Run& run, Line& line);

// For a line of a full collection.
void interrupt_cms_cycle(Run& run, const Line& line, const Record& record);

}  // namespace gctail::unified
