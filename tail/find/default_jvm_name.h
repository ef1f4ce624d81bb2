// Names a JVM after its log.
#pragma once

#include <string>
#include <string_view>

namespace gctail::tail {

// Drops the extension, pids, dates and ring numbers, so that the result stays the same from run to run:
// gc-7578-2026-12-25_10-44-47.log gives gc. A lone number of one or two digits stays, as in broker-1.log.
std::string default_jvm_name(std::string_view file_name);

}  // namespace gctail::tail
