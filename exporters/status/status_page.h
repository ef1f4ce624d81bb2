// The agent's own page: every JVM and why it has no data, or one JVM's recent past. It shows no line of any log.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/timeline.h"
#include "exporters/prometheus/exposition.h"

namespace gctail::status {

// In the order of the list.
enum class State : std::uint8_t { unreadable, missing, catching_up, following, no_gc_lines };

struct JvmStatus {
  JvmView view;
  const Timeline* timeline = nullptr;
  State state = State::following;
  std::string problem;             // why it is unreadable or missing
  std::vector<std::string> files;  // being read, or waited for
  bool polled = false;
};

struct FleetStatus {
  std::vector<JvmStatus> jvms;
  std::vector<std::string> problems;  // of sources and of the agent, such as a glob with no match
  std::string metrics_path;
  Nanos now = 0;  // since the Unix epoch
};

struct StatusPage {
  bool found = true;  // false where the query fits no JVM
  std::string html;
};

// A query with `jvm` keeps the JVMs that have all its labels. Where one JVM is left, the page is about that one.
StatusPage render(const FleetStatus& fleet, std::string_view query);

}  // namespace gctail::status
