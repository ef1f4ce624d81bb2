// Reads the lines of CMS, also as iCMS and as the adaptive ASCMS.
//
//   7.0: [GC (CMS Initial Mark) [1 CMS-initial-mark: 600K(800K)] 650K(899K), 0.001 secs]
//   7.2: [CMS-concurrent-mark: 0.150/0.200 secs] [Times: user=0.30 sys=0.00, real=0.20 secs]
#pragma once

#include <string_view>

#include "model/events.h"

namespace gctail::legacy {

struct LegacyLine;

struct CmsLines {
  bool times_due = false;  // The next CPU times are a concurrent phase's.

  void fields(auto& archive) { archive("times_due", times_due); }
};

bool is_remark(const Pause& pause);
// Makes the open pause part of a cycle. `type` is empty if the log does not say which pause it is.
void mark_cms_pause(LegacyLine& line, std::string_view type);
void end_cms_pause(LegacyLine& line);

// Reads what follows "[CMS-concurrent-".
void read_cms_phase(LegacyLine& line);
void end_precleaning(LegacyLine& line, Phase phase, Nanos duration);

}  // namespace gctail::legacy
