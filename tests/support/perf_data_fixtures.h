// The files of counters that were recorded from real JVMs.
#pragma once

#include <zlib.h>

#include <algorithm>
#include <string>

#include "process/perf_data.h"

namespace gctail::test {

inline std::string recorded_perf_data(const std::string& name) {
  gzFile file = gzopen((GCTAIL_FIXTURES "/perf_data/" + name + ".gz").c_str(), "rb");
  std::string bytes(process::kMaxPerfDataBytes, '\0');
  bytes.resize(std::max(gzread(file, bytes.data(), process::kMaxPerfDataBytes), 0));
  gzclose(file);
  return bytes;
}

}  // namespace gctail::test
