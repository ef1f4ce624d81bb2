// Lists the lines that the JVM prints and that hold no event. An unrecognised line raises an alert, so a line counts as
// unrecognised only if it could have held an event: it is not listed here, its level is info, and no tag rules it out.
#pragma once

#include <span>
#include <string_view>

#include "parsers/unified/rules.h"

namespace gctail::unified {

// The tables under these tags repeat the names of pauses beside their averages.
inline constexpr std::string_view kStatisticsTags = "gc,stats";

// Returns the first words of ignored messages, after the GC id and the indentation.
std::span<const std::string_view> ignored_prefixes();

// Returns whether an unknown line's level or tags rule out an event. If the log has debug lines but prints no levels,
// an unknown line is assumed to be a debug line, unless it names a pause.
bool carries_no_event(const UnifiedLine& line, bool log_is_verbose);

}  // namespace gctail::unified
