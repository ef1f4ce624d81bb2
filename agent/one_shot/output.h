// Standard output, where a failure to write is reported and not taken for success.
#pragma once

#include <string>

#include "agent/exit_status.h"

namespace gctail {

// Writes and clears `text`. False once writing has failed.
bool drain(std::string& text);
// Writes the rest, and gives `status` unless writing failed.
ExitStatus finish_output(std::string& text, ExitStatus status);

}  // namespace gctail
