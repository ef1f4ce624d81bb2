// The configuration in the terms of the folders that do not know it.
#pragma once

#include <string_view>

#include "agent/command_line.h"
#include "config/config.h"
#include "exporters/prometheus/exposition.h"

namespace gctail {

inline constexpr std::string_view kPausesNotLogged =
    "this log has no pause lines, so pause metrics are left out; log with -Xlog:gc* to get them";

// The configuration file with the flags laid over it, and the agent's paths added. Throws config::Error.
config::Config configuration_of(const Invocation& call);

// True where that changed the buckets of earlier counts.
bool apply_buckets(const config::Config& config, Totals& totals);
ExportOptions export_options(const config::Config& config, Nanos now);

}  // namespace gctail
