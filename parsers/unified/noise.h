// The lines that are known and of no use. An unrecognised line raises an alert, so it must be one that could have
// held an event: not listed here, at level info, and under tags that carry events or under none.
#pragma once

#include <span>
#include <string_view>

#include "parsers/unified/rules.h"

namespace gctail::unified {

// The tables under these tags repeat the names of pauses beside their averages.
inline constexpr std::string_view kStatisticsTags = "gc,stats";

// How ignored messages begin, after the GC id and the indentation.
std::span<const std::string_view> ignored_prefixes();

// Whether an unknown line's level or tags rule out an event. In a log that has lines of level debug and does not mark
// them, it is taken for one of those, unless it names a pause.
bool carries_no_event(const Line& line, bool log_is_verbose);

}  // namespace gctail::unified
