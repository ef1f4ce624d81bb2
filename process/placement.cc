#include "process/placement.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/cursor.h"
#include "process/cgroup.h"

namespace gctail::process {
namespace {

constexpr std::size_t kShortestId = 32;
constexpr const char* kPodLogs = "/var/log/pods";
constexpr std::string_view kUnitsOfOthers[] = {"cron",   "crond",      "atd",         "ssh",      "sshd",
                                               "ssh@",   "sshd@",      "user@",       "getty@",   "containerd",
                                               "docker", "supervisor", "supervisord", "rc-local", "serial-getty@"};

struct ContainerMounts {
  std::string pod_id;
  std::string container;
  std::string docker_id;
};

// A line of mountinfo begins "36 35 8:1 /folder/on/the/device /mount/point". The kubelet mounts
// .../pods/POD_ID/containers/CONTAINER/x for the termination message, and Docker mounts .../containers/ID/hostname.
//
// A pod can mount a folder of any name from its volumes, and a user can do so in a namespace of their own. Neither can
// choose the cgroup. So for them, the cgroup must name the same pod or container.
ContainerMounts container_mounts(const Process& process, std::string cgroup) {
  std::ranges::replace(cgroup, '_', '-');  // systemd spells a pod's id with underscores.
  const bool is_in_pod = cgroup.find("/pod") != std::string::npos || cgroup.find("-pod") != std::string::npos;
  const bool is_in_own_namespace = process.namespace_owner().value_or(0) != 0;
  const auto is_proven = [&](std::string_view id) {
    if (!is_in_pod && !is_in_own_namespace) return true;
    return id.size() >= kShortestId && cgroup.find(id) != std::string::npos &&
           cgroup.find("user@") == std::string::npos;
  };
  ContainerMounts mounts;
  for_each_line(process.entry("mountinfo"), [&](std::string_view line) {
    Cursor fields(line);
    for (int skipped = 0; skipped < 3; ++skipped) fields.until(' ');
    const std::string_view source = fields.up_to(' ');
    Cursor pod(source);
    Cursor docker(source);
    if (const auto id = pod.skip_past("/pods/") ? pod.until('/') : std::nullopt;
        id && is_proven(*id) && pod.eat("containers/")) {
      mounts.pod_id = *id;
      mounts.container = pod.up_to('/');
    } else if (const auto name = docker.skip_past("/containers/") ? docker.until('/') : std::nullopt;
               name && is_proven(*name) && docker.rest() == "hostname") {
      mounts.docker_id = *name;
    }
    return mounts.container.empty();
  });
  return mounts;
}

// The kubelet names the folder NAMESPACE_POD_ID, and numbers the container's runs 0.log, 1.log and so on.
void find_pod(const ContainerMounts& mounts, Placement& place) {
  std::string folder;
  list_directory(kPodLogs, [&](std::string_view name) {
    if (name.ends_with('_' + mounts.pod_id)) folder = name;
  });
  Cursor names(folder);
  place.pod_namespace = names.until('_').value_or("");
  place.pod = names.until('_').value_or("");
  if (folder.empty()) return;
  folder = fmt::format("{}/{}/{}", kPodLogs, folder, mounts.container);
  Optional<std::int64_t> last_run;
  list_directory(folder, [&](std::string_view name) { last_run = std::max(last_run, Cursor(name).integer()); });
  if (last_run) place.output_log = fmt::format("{}/{}.log", folder, *last_run);
}

}  // namespace

std::string unit_in(std::string_view cgroup_path) {
  constexpr std::string_view kSuffix = ".service";
  const std::size_t end = cgroup_path.rfind(kSuffix);
  if (end == std::string_view::npos || cgroup_path.find(".scope", end) != std::string_view::npos) return "";
  const std::size_t begin = cgroup_path.rfind('/', end) + 1;
  const std::string_view unit = cgroup_path.substr(begin, end - begin);
  const std::size_t at = unit.find('@');
  const std::string_view kind = at == std::string_view::npos ? unit : unit.substr(0, at + 1);
  return std::ranges::count(kUnitsOfOthers, kind) > 0 ? "" : std::string(unit);
}

Placement placement_of(const Process& process) {
  Placement place;
  const std::string cgroup = systemd_path_in(read_text(process.entry("cgroup")).value_or(""));
  // If the agent runs in the same unit, that is the unit of whoever started both.
  if (cgroup != systemd_path_in(read_text("/proc/self/cgroup").value_or(""))) place.unit = unit_in(cgroup);

  const ContainerMounts mounts = container_mounts(process, cgroup);
  if (!mounts.container.empty()) {
    place.container = mounts.container;
    find_pod(mounts, place);
  } else if (!mounts.docker_id.empty()) {
    place.output_log = fmt::format("/var/lib/docker/containers/{0}/{0}-json.log", mounts.docker_id);
  }
  return place;
}

}  // namespace gctail::process
