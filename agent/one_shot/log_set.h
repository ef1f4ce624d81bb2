// Reads the files named on a command line as one JVM's logs.
#pragma once

#include <string>
#include <vector>

#include "agent/exit_status.h"
#include "agent/one_shot/file_reader.h"

namespace gctail {

struct LogSetResult {
  ReadResult read;  // This counts the lines of all the files.
  // This is `failure` if a file could not be read or none is a GC log. The reason has been printed by then.
  ExitStatus status = ExitStatus::success;
};

LogSetResult read_log_set(const std::vector<std::string>& files, std::size_t max_line_bytes, EventSink& sink,
                          const ReadHooks& hooks);

}  // namespace gctail
