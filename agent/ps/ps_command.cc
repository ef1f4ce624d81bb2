#include "agent/ps/ps_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <list>
#include <memory>
#include <vector>

#include "agent/discovery/jvm_look.h"
#include "agent/disk/disk_workers.h"
#include "agent/one_shot/output.h"
#include "agent/ps/advice.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "process/rights.h"

namespace gctail {
namespace {

constexpr std::size_t kMaxShownName = 64;

struct ListedJvm {
  std::int64_t pid = 0;
  std::int64_t user = 0;
  process::JvmIdentity identity;
  std::string log;
  std::string safepoint_log;
  std::string problem;
  std::optional<LoggingAdvice> advice;  // This is set if the JVM is known to write no log that gctail can read.
};

ListedJvm describe(const process::ScannedJvm& scanned, const JvmLook& look) {
  ListedJvm jvm{.pid = scanned.key.pid, .user = scanned.user, .identity = *look.identity};
  const LogSearch& search = *look.search;
  if (!scanned.files || search.is_refused) {
    jvm.problem = "cannot see its files: " + process::missing_rights();
  } else if (search.gc_log) {
    jvm.log = search.gc_log->family;
    if (search.safepoint_log) jvm.safepoint_log = search.safepoint_log->family;
  } else {
    jvm.problem = search.problem;
    jvm.advice = advise_logging(jvm.identity, jvm.pid);
  }
  return jvm;
}

// The workers keep a JVM on a disk that hangs from holding up the list.
std::vector<ListedJvm> list_jvms(const config::Config& config) {
  const std::vector<process::ScannedJvm> found =
      process::JvmScanner().scan(0, [](std::int64_t /*pid*/) { return true; });
  DiskWorkers disks(DiskWorkers::Mode::threads);
  std::list<DiskCall> calls;
  std::vector<ListedJvm> jvms;
  for (const process::ScannedJvm& scanned : found) {
    jvms.push_back({.pid = scanned.key.pid, .user = scanned.user, .problem = "it does not answer"});
    const auto listed = std::make_shared<ListedJvm>();
    const auto run = [scanned, listed, options = tail::FollowOptions{.max_line_bytes = config.limits.max_line_bytes}] {
      JvmLook look(scanned, options, {});
      look.is_patient = false;
      look.run();
      if (look.identity && !look.identity->is_jdk_tool) *listed = describe(scanned, look);
      return 0;
    };
    calls.emplace_back(disks).start("", run, [&jvms, listed, index = jvms.size() - 1] { jvms[index] = *listed; });
  }
  while (disks.is_busy()) disks.wait();
  std::erase_if(jvms, [](const ListedJvm& jvm) { return jvm.pid == 0; });
  return jvms;
}

std::string as_json(const std::vector<ListedJvm>& jvms, const std::string& problem) {
  std::string out;
  JsonWriter json(out);
  const auto text = [&](std::string_view name, std::string_view value) {
    if (!value.empty()) json.key(name).text(value);
  };
  json.begin_object();
  json.key("jvms").begin_array();
  for (const ListedJvm& jvm : jvms) {
    json.begin_object();
    json.count("pid", jvm.pid);
    json.key("name").text(jvm.identity.name);
    json.key("version").text(jvm.identity.version.empty() ? "unknown" : jvm.identity.version);
    json.key("collector").text(name_of(jvm.identity.collector));
    text("log", jvm.log);
    text("safepoint_log", jvm.safepoint_log);
    json.count("uid", jvm.user);
    json.bytes("heap_max", jvm.identity.heap_max);
    text("namespace", jvm.identity.place.pod_namespace);
    text("pod", jvm.identity.place.pod);
    text("container", jvm.identity.place.container);
    text("problem", jvm.problem);
    if (jvm.advice) text("logging_command", jvm.advice->command);
    if (jvm.advice) text("logging_flags", jvm.advice->flags);
    json.end_object();
  }
  json.end_array();
  text("problem", problem);
  json.end_object();
  return out + '\n';
}

std::string table_of(const std::vector<ListedJvm>& jvms) {
  std::vector<std::array<std::string, 6>> rows = {{"PID", "UID", "NAME", "VERSION", "COLLECTOR", "GC LOG"}};
  for (const ListedJvm& jvm : jvms) {
    const process::Placement& place = jvm.identity.place;
    const std::string pod = place.pod.empty() ? "" : fmt::format("{}/{}/", place.pod_namespace, place.pod);
    const std::string no_log = jvm.advice ? "none" : "unknown";
    rows.push_back({std::to_string(jvm.pid), std::to_string(jvm.user),
                    printable(pod) + printable(jvm.identity.name, kMaxShownName),
                    jvm.identity.version.empty() ? "unknown" : jvm.identity.version,
                    std::string(name_of(jvm.identity.collector)), jvm.log.empty() ? no_log : printable(jvm.log)});
  }
  std::array<std::size_t, 5> widths{};
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string out;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column)
      out += fmt::format("{:{}}  ", row[column], widths[column]);
    out += row.back() + '\n';
  }
  return out;
}

std::string as_text(const std::vector<ListedJvm>& jvms, const std::string& problem) {
  std::string out = jvms.empty() ? "No JVM is running that gctail can see.\n" : table_of(jvms);
  for (const ListedJvm& jvm : jvms) {
    const std::string who = fmt::format("{} ({})", jvm.pid, printable(jvm.identity.name, kMaxShownName));
    if (!jvm.problem.empty()) out += fmt::format("\n{}: {}\n", who, printable(jvm.problem));
    if (!jvm.advice) continue;
    out += fmt::format("\n{} writes no GC log that gctail can read.\n", who);
    if (!jvm.advice->command.empty())
      out += fmt::format("  To start one now, run as its user:\n    {}\n", jvm.advice->command);
    out += fmt::format("  To have one from its next start, add:\n    {}\n", jvm.advice->flags);
  }
  if (!problem.empty()) out += fmt::format("\n{}\n", problem);
  return out;
}

}  // namespace

ExitStatus print_jvms(const config::Config& config, std::string_view format) {
  const std::vector<ListedJvm> jvms = list_jvms(config);
  const std::string problem = process::why_processes_are_hidden();
  std::string text = format == "json" ? as_json(jvms, problem) : as_text(jvms, problem);
  return finish_output(text, ExitStatus::success);
}

}  // namespace gctail
