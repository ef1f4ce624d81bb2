// Looks into a file that a glob has matched before it is let in.
#pragma once

#include <cstddef>

#include "agent/checkpoint/records.h"
#include "tail/follow/follower.h"

namespace gctail {

// Reads ahead, counting nothing, for a GC line; with `only_new`, for one that is not history. Where there is none,
// `log.position` moves past what was read. A file that cannot be read passes, so that its trouble is reported.
bool has_gc_line(DormantLog& log, tail::Start start, bool only_new, std::size_t max_line_bytes);

}  // namespace gctail
