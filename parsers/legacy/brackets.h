// What each name after a "[" opens.
#pragma once

#include "parsers/cursor.h"

namespace gctail::legacy {

struct Line;

// After the "[". False, and nothing is read, for an unknown name.
bool read_bracket(Line& line);

// Whether what follows a "[" opens a pause or a concurrent phase, in exactly the JVM's words.
bool is_head(Cursor name);

// Whether it is a name that only a collector writes.
bool is_collectors_bracket(Cursor name, bool stamped);

}  // namespace gctail::legacy
