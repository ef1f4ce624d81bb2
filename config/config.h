// Everything that can be configured, with its default. docs/configuration.md describes each key.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gctail::config {

using Duration = std::chrono::nanoseconds;
using Labels = std::map<std::string, std::string>;

struct Source {
  // The path given to the JVM, or a glob. `{label}` matches like `*` and captures a label; `{jvm}` names the JVM.
  std::string path;
  std::string name;            // the `jvm` label; may hold the path's captures; empty for a name derived from the path
  std::string safepoint_path;  // a second log of the same JVM; may hold the path's captures
  Labels labels;
  std::optional<std::int64_t> heap_max;  // bytes; for logs that do not state -Xmx
  std::optional<bool> from_start;        // overrides Config::from_start

  bool operator==(const Source&) const = default;
};

// Ascending upper bounds.
std::vector<Duration> default_buckets();

struct Metrics {
  std::vector<Duration> pause_buckets = default_buckets();
  std::vector<Duration> stall_buckets = default_buckets();
  Duration max_window = std::chrono::minutes(2);
  Duration pause_in_progress_limit = std::chrono::minutes(10);
  // Families that add many series.
  bool sub_phases = false;
  bool workers = false;
  bool ages = false;

  bool operator==(const Metrics&) const = default;
};

struct Limits {
  std::size_t max_sources = 1024;
  std::size_t max_series = 300'000;
  std::size_t max_line_bytes = std::size_t{64} * 1024;

  bool operator==(const Limits&) const = default;
};

struct Discovery {
  bool inotify = true;
  Duration poll_interval = std::chrono::seconds(1);
  Duration deleted_grace = std::chrono::minutes(2);
  Duration idle_timeout = Duration::zero();  // zero: an idle JVM is kept

  bool operator==(const Discovery&) const = default;
};

struct Web {
  std::string listen_address = ":9942";
  std::string telemetry_path = "/metrics";
  std::string config_file;
  Duration request_timeout = std::chrono::seconds(10);
  std::size_t max_connections = 64;
  Duration last_scrape_wait = Duration::zero();  // at shutdown

  bool operator==(const Web&) const = default;
};

struct State {
  std::string dir;  // empty: no checkpoints
  Duration interval = std::chrono::seconds(5);

  bool operator==(const State&) const = default;
};

struct Log {
  std::string level = "info";     // debug, info, warn, error
  std::string format = "logfmt";  // logfmt, json

  bool operator==(const Log&) const = default;
};

struct Config {
  std::vector<Source> sources;
  Labels labels;  // on every JVM's series
  bool from_start = false;
  Metrics metrics;
  Limits limits;
  Discovery discovery;
  Web web;
  State state;
  Log log;

  bool operator==(const Config&) const = default;
};

}  // namespace gctail::config
