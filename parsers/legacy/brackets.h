// What each name after a "[" opens.
#pragma once

#include "base/cursor.h"

namespace gctail::legacy {

struct Line;

// After the "[". False, and nothing is read, for an unknown name.
bool read_bracket(Line& line);

// "0.01 sys=0.00, real=0.01 secs]" after "[Times: user=". It follows a pause, a scavenge within one, or a concurrent
// phase of CMS.
void read_cpu_times(Line& line);

// Whether what follows a "[" opens a pause or a concurrent phase, in exactly the JVM's words.
bool is_head(Cursor name);

// Whether it is a name that only a collector writes.
bool is_collectors_bracket(Cursor name, bool stamped);

}  // namespace gctail::legacy
