// What each name after a "[" opens.
#pragma once

#include "parsers/cursor.h"

namespace gctail::legacy {

struct Line;

// After the "[". False, and nothing is read, for an unknown name.
bool read_bracket(Line& line);

// Whether what follows a "[" is the head of a pause. Without a stamp before it, its words must be exactly the JVM's.
bool is_head(Cursor name, bool stamped);

// Whether it is a name that only a collector writes.
bool is_collectors_bracket(Cursor name, bool stamped);

}  // namespace gctail::legacy
