// The commands that read their input once and print a result.
#pragma once

#include <string>
#include <vector>

#include "agent/exit_status.h"
#include "config/config.h"

namespace gctail {

ExitStatus print_events(const std::vector<std::string>& files, const config::Config& config);
ExitStatus print_unrecognised(const std::vector<std::string>& files, const config::Config& config);
ExitStatus print_metrics(const std::vector<std::string>& files, const config::Config& config);

}  // namespace gctail
