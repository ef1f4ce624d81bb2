// The Prometheus page, built from the totals at scrape time.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "metrics/totals.h"

namespace gctail {

using Labels = std::map<std::string, std::string>;

// What only a running agent knows about a JVM.
struct SourceState {
  bool up = false;
  Bytes lag = 0;
  Nanos pause_in_progress = 0;
};

struct JvmView {
  const Labels* labels = nullptr;  // `jvm` and the configured ones; valid UTF-8
  const Totals* totals = nullptr;
  SourceState source;
  Optional<Bytes> configured_heap_max;  // for a log that states none

  Optional<Bytes> heap_max() const {
    return totals->run.identity.heap_max ? totals->run.identity.heap_max : configured_heap_max;
  }
};

struct ExportOptions {
  Nanos window_start = 0;  // of the sliding maxima
  bool sub_phases = false;
  bool workers = false;
  bool ages = false;
};

struct AgentState {
  std::int64_t sources = 0;
  bool source_limit_reached = false;
  bool series_limit_reached = false;
  bool polling = false;
  bool last_reload_succeeded = true;
  Optional<std::int64_t> checkpoint_failures;  // empty without a state folder
};

inline constexpr std::string_view kExpositionContentType = "text/plain; version=0.0.4; charset=utf-8";

std::string_view version();

std::size_t count_series(const JvmView& jvm, const ExportOptions& options);

// The gclog_* families.
void write_jvm_metrics(std::string& out, std::span<const JvmView> jvms, const ExportOptions& options);
void write_build_info(std::string& out);
// The other gctail_* families, and process_*.
void write_agent_metrics(std::string& out, const AgentState& agent);

}  // namespace gctail
