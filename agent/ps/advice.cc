#include "agent/ps/advice.h"

#include <fmt/format.h>

namespace gctail {

// Each log rotates, and lies in /tmp because any JVM can write there.
LoggingAdvice advise_logging(const process::JvmIdentity& jvm, std::int64_t pid) {
  if (jvm.collector == Collector::j9) return {.flags = "-Xverbosegclog:/tmp/gc-%pid.log,5,10000"};
  if (jvm.predates_jdk_9) {
    return {.flags =
                "-Xloggc:/tmp/gc-%p.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintGCApplicationStoppedTime "
                "-XX:+UseGCLogFileRotation -XX:NumberOfGCLogFiles=5 -XX:GCLogFileSize=20M"};
  }
  const std::string command = fmt::format(
      "jcmd {0} VM.log output=file=/tmp/gc-{0}.log output_options=filecount=5,filesize=20m "
      "'what=gc*,safepoint' decorators=time,uptime,level,tags",
      pid);
  return {.command = jvm.refuses_attach ? "" : command,
          .flags = "'-Xlog:gc*,safepoint:file=/tmp/gc-%p.log:time,uptime,level,tags:filecount=5,filesize=20M'"};
}

}  // namespace gctail
