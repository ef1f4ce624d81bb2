// Puts one JVM's files in order by their content. Names cannot do it: a ring's suffix says nothing about age.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace gctail {

struct FileOrder {
  std::vector<std::string> gc_logs;
  std::vector<std::string> safepoint_logs;  // These hold only safepoints, from the same time as the GC logs.
};

// A file and its copy are listed once. A pipe can be read only once, so it keeps the place that it was given.
FileOrder order_files(const std::vector<std::string>& files, std::size_t max_line_bytes);

}  // namespace gctail
