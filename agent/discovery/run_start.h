// Finds where the lines of a new JVM begin, in a family of files that may also hold those of earlier runs.
#pragma once

#include <string>

#include "agent/discovery/present_run.h"
#include "tail/follow/follower.h"

namespace gctail {

// Returns a position before the last start of a JVM in the files that were written after `since`. If they show no
// start, as when jcmd has begun the log, the position lies before all of those files.
//
// A run may write to standard output without logging its start. For that, pass `run`, and the position also lies behind
// the lines that it rules out.
tail::FollowerState start_of_run(const std::string& family, WallTime since, const tail::FollowOptions& options,
                                 const PresentRun* run);

}  // namespace gctail
