// Builds a Config from a YAML file and command-line arguments. Every function throws Error for a mistake.
#pragma once

#include <string>

#include "config/config.h"
#include "config/error.h"

namespace gctail::config {

// The file may name no source, since the command line can add them.
Config load_file(const std::string& path);

// Reads `[NAME=]PATH`. A `=` after a `/` is part of the path, and `-` is standard input.
Source source_from_argument(const std::string& argument);

// Checks the merged result of file and flags.
void validate(const Config& config);

}  // namespace gctail::config
