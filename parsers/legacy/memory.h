// Turns the sizes that a record states into one Memory event whose areas add up.
#pragma once

#include "model/events.h"

namespace gctail::legacy {

struct Run;

void emit_memory(Run& run, EventSink& sink);

}  // namespace gctail::legacy
