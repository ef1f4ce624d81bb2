// Writes to standard output. A failure to write is reported, and makes the command fail.
#pragma once

#include <string>

#include "agent/exit_status.h"

namespace gctail {

// Writes and clears `text`. Returns false once writing has failed.
bool drain(std::string& text);
// Writes the rest, and returns `status` unless writing failed.
ExitStatus finish_output(std::string& text, ExitStatus status);

}  // namespace gctail
