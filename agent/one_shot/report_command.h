#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agent/exit_status.h"
#include "config/config.h"

namespace gctail {

// `format` is text, json or html.
ExitStatus print_report(const std::vector<std::string>& files, const config::Config& config, std::string_view format);

}  // namespace gctail
