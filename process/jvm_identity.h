// Says who a running JVM is. Nothing here comes from its arguments or environment, apart from the main class and -Xmx.
#pragma once

#include <optional>
#include <string>

#include "model/vocabulary.h"
#include "process/jvm_scanner.h"
#include "process/perf_data.h"
#include "process/placement.h"

namespace gctail::process {

struct JvmIdentity {
  std::string name;  // This is the container, or else the systemd unit, or else the main class or jar.
  Placement place;
  bool is_jdk_tool = false;  // jcmd, jstat and the like are JVMs too.
  std::string version;
  bool predates_jdk_9 = false;
  bool refuses_attach = false;
  Collector collector = Collector::unknown;
  Optional<Bytes> heap_max;
};

// Takes what it can get. `files` is empty if the agent may not look into the process.
JvmIdentity identify(const Process& process, const std::optional<JvmFiles>& files, const std::optional<PerfData>& perf);

// Returns an empty descriptor if the JVM has no such file, or its user could not read it.
Descriptor open_perf_data(const Process& process, const JvmFiles& files);
std::optional<PerfData> read_perf_data(const Descriptor& file);

}  // namespace gctail::process
