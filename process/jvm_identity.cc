#include "process/jvm_identity.h"

#include <algorithm>

#include "base/cursor.h"
#include "model/version.h"
#include "process/launcher.h"

namespace gctail::process {
namespace {

constexpr std::size_t kMaxCommandLineBytes = std::size_t{256} * 1024;  // A class path can be this long.
constexpr std::string_view kToolPackages[] = {"sun.tools.", "com.sun.tools.", "openj9.tools.", "sun.security.tools."};

bool is_jdk_tool(std::string_view main_class) {
  // This one compiles a source file and then runs it, as the user's own program.
  if (main_class.starts_with("com.sun.tools.javac.launcher.")) return false;
  return std::ranges::any_of(kToolPackages, [&](std::string_view tools) { return main_class.starts_with(tools); });
}

Descriptor open_as_its_user(const Process& process, const std::string& path) {
  const auto user = process.credentials();
  return user ? open_file_below(process.root(), path, *user) : Descriptor();
}

// The library is HOME/lib/server/libjvm.so, or lies up to two folders deeper. HOME/release has JAVA_VERSION="17.0.9".
std::string installed_version(const Process& process, const std::string& library) {
  std::string home = parent_of(parent_of(library));
  for (int depth = 0; depth < 3; ++depth) {
    home = parent_of(home);
    const std::string release = read_text(open_as_its_user(process, home + "/release")).value_or("");
    if (Cursor text(release); text.skip_past("JAVA_VERSION=\"")) return std::string(leading_version(text.rest()));
  }
  return "";
}

}  // namespace

Descriptor open_perf_data(const Process& process, const JvmFiles& files) {
  return files.perf_data.empty() ? Descriptor() : open_as_its_user(process, files.perf_data);
}

std::optional<PerfData> read_perf_data(const Descriptor& file) {
  const auto info = file ? file.info() : std::nullopt;
  if (!info) return std::nullopt;
  return parse_perf_data(read_text(file, std::min<std::size_t>(info->size, kMaxPerfDataBytes)).value_or(""));
}

JvmIdentity identify(const Process& process, const std::optional<JvmFiles>& files,
                     const std::optional<PerfData>& perf) {
  const Launch launch = parse_launch(read_text(process.entry("cmdline"), kMaxCommandLineBytes).value_or(""));
  JvmIdentity jvm{.place = placement_of(process), .heap_max = launch.heap_max};
  std::string main = name_of_main(launch.main_class);
  if (perf) {
    if (main.empty()) main = name_of_main(perf->main_class);
    jvm.version = perf->version;
    jvm.collector = perf->collector;
    jvm.refuses_attach = perf->refuses_attach;
    if (perf->heap_max) jvm.heap_max = perf->heap_max;
  }
  if (files && jvm.version.empty()) jvm.version = installed_version(process, files->library);
  // Up to JDK 8, the library lies in a folder that is named after the processor.
  jvm.predates_jdk_9 = jvm.version.empty()
                           ? files && parent_of(parent_of(parent_of(files->library))).ends_with("/jre/lib")
                           : jvm.version.starts_with("1.");
  if (files && files->vm == Vm::openj9) jvm.collector = Collector::j9;
  jvm.is_jdk_tool = is_jdk_tool(main);

  for (const std::string& name :
       {jvm.place.container, jvm.place.unit, main, process.stat().value_or(TaskStat{}).name}) {
    if (jvm.name.empty()) jvm.name = name;
  }
  return jvm;
}

}  // namespace gctail::process
