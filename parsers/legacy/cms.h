// The CMS collector, also as iCMS and as the adaptive ASCMS.
//
//   7.0: [GC (CMS Initial Mark) [1 CMS-initial-mark: 600K(800K)] 650K(899K), 0.001 secs]
//   7.2: [CMS-concurrent-mark: 0.150/0.200 secs] [Times: user=0.30 sys=0.00, real=0.20 secs]
//
// The log does not say what a sweep freed, so the live set is the heap after the next collection. Without details it
// has no sweep either, and the live set is the least that was left between one cycle's remark and the next cycle.
#pragma once

#include <optional>
#include <string_view>

#include "model/events.h"

namespace gctail::legacy {

struct Line;

struct Cms {
  bool marking = false;  // between an initial mark and its remark
  bool remarked = false;
  bool swept = false;
  bool times_due = false;  // the next CPU times are a concurrent phase's
  Optional<Bytes> least_after;
  Optional<Bytes> young_after;
  Optional<Bytes> old_after;

  // Adds the allocation, which the heap's figures understate while a sweep runs, and the live set when it is known.
  void complete(Memory& memory);

  template <class Archive>
  void fields(Archive& archive) {
    archive("marking", marking);
    archive("remarked", remarked);
    archive("swept", swept);
    archive("times_due", times_due);
    archive("least_after", least_after);
    archive("young_after", young_after);
    archive("old_after", old_after);
  }
};

bool is_remark(const Pause& pause);
// Makes the open pause one of a cycle. `type` is empty where the log does not say which.
void mark_cms_pause(Line& line, std::string_view type);
void end_cms_pause(Line& line);

// After "[CMS-concurrent-".
void read_cms_phase(Line& line);
void end_precleaning(Line& line, Phase phase, Nanos duration);

}  // namespace gctail::legacy
