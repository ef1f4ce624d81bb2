#include "exporters/report/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "exporters/report/humanize.h"

namespace gctail::report {
namespace {

// States the trend in the largest unit of time that the log is long enough to support.
std::string trend_text(const HeapTrend& trend, Optional<Nanos> period) {
  if (!trend.bytes_per_second || !period) return {};
  const double speed = std::abs(*trend.bytes_per_second);
  if (speed == 0) return ", steady";
  const auto [unit, name] = *period >= kHour     ? std::pair(kHour, "h")
                            : *period >= kMinute ? std::pair(kMinute, "min")
                                                 : std::pair(kSecond, "s");
  return fmt::format(", {} {}/{}", *trend.bytes_per_second > 0 ? "rising" : "falling",
                     size_text(speed * to_seconds(unit)), name);
}

Fact heap_fact(std::string_view label, const HeapTrend& trend, Optional<Nanos> period) {
  if (trend.least == trend.most) return {label, size_text(trend.last)};
  return {label, size_text(trend.last),
          fmt::format("last; ranged from {} to {}{}", size_text(trend.least), size_text(trend.most),
                      trend_text(trend, period))};
}

Fact flow_fact(std::string_view label, Bytes amount, const Figures& figures) {
  const auto rate = figures.per_second(amount);
  if (!rate) return {label, size_text(amount), "in all"};
  return {label, size_text(*rate) + "/s", size_text(amount) + " in all"};
}

Fact pause_fact(const std::optional<Occurrences>& pauses) {
  if (!pauses || pauses->count == 0) return {"Pauses", pauses ? "none in the log" : "not logged"};
  return {"Longest pause", duration_text(pauses->longest),
          fmt::format("of {}, {} in all", counted(pauses->count, "pause"), duration_text(pauses->time))};
}

Fact concurrent_fact(const WholeLogFigures& log, Optional<Nanos> running_time) {
  Fact fact{"Concurrent GC", duration_text(*log.concurrent_time),
            "in " + counted(log.concurrent_cycles, "finished cycle")};
  if (running_time)
    fact.detail += fmt::format(", {} of the time", percent_text(ratio(*log.concurrent_time, *running_time)));
  return fact;
}

Fact safepoint_fact(const WholeLogFigures& log) {
  const Distribution& stops = log.other_safepoints;
  if (stops.count() == 0) return {"Other stops", "none", "every safepoint was for GC"};
  Fact fact{"Other stops", duration_text(stops.sum()),
            fmt::format("in {}, longest {}", counted(stops.count(), "safepoint"), duration_text(stops.max()))};
  const auto& times = log.other_safepoint_time;
  const auto most = std::ranges::max_element(times, {}, &std::pair<Operation, Nanos>::second);
  if (most != times.end() && most->first != Operation{}) fact.detail += fmt::format(", most in {}", most->first.name());
  return fact;
}

Table distribution_table(std::string_view heading) {
  return {
      .columns = {
          {heading}, {"count", true}, {"total", true}, {"median", true}, {"p90", true}, {"p99", true}, {"max", true}}};
}

void add_row(Table& table, std::string_view name, const Distribution& pauses) {
  if (pauses.count() == 0) return;
  table.rows.push_back({std::string(name), count_text(pauses.count()), duration_text(pauses.sum()),
                        duration_text(pauses.percentile(500)), duration_text(pauses.percentile(900)),
                        duration_text(pauses.percentile(990)), duration_text(pauses.max())});
}

std::string stamp_text(const WorstPause& pause, bool several_runs) {
  if (pause.time) return time_text(*pause.time);
  const std::string run = several_runs ? fmt::format("run {}, ", count_text(pause.run)) : "";
  if (pause.uptime) return fmt::format("{}uptime {}", run, duration_text(*pause.uptime));
  return pause.gc_id ? fmt::format("{}GC({})", run, *pause.gc_id) : "-";
}

std::string phase_text(const WorstPause& pause) {
  if (!pause.longest_phase) return "-";
  if (!pause.longest_phase_dominates()) return "none over " + percent_text(WorstPause::least_dominant_share());
  const double share = std::min(ratio(pause.longest_phase_time, pause.duration), 1.0);
  return fmt::format("{} {}%", pause.longest_phase->name(), std::lround(100 * share));
}

}  // namespace

std::vector<Fact> facts_of(const Diagnosis& diagnosis) {
  const Figures& figures = diagnosis.figures;
  std::vector<Fact> facts;
  if (figures.throughput) facts.push_back({"Throughput", percent_text(*figures.throughput), "of the time not paused"});
  facts.push_back(pause_fact(figures.pauses));
  if (figures.after_gc) facts.push_back(heap_fact("Heap after GC", *figures.after_gc, figures.running_time));
  if (figures.live) facts.push_back(heap_fact("Live set", *figures.live, figures.running_time));
  if (figures.allocated) facts.push_back(flow_fact("Allocation", *figures.allocated, figures));
  if (figures.promoted) facts.push_back(flow_fact("Promotion", *figures.promoted, figures));
  const std::optional<WholeLogFigures>& log = diagnosis.whole_log;
  if (log && log->concurrent_time) facts.push_back(concurrent_fact(*log, figures.running_time));
  if (log && log->logs_other_safepoints) facts.push_back(safepoint_fact(*log));
  return facts;
}

Table pauses_by_kind(const WholeLogFigures& log) {
  Table table = distribution_table("kind");
  for (const auto& [kind, pauses] : log.pauses_by_kind) add_row(table, name_of(kind), pauses);
  if (table.rows.size() > 1) add_row(table, "all", log.pauses);
  return table;
}

Table pauses_by_cause(const WholeLogFigures& log, std::size_t max_rows) {
  std::vector<std::pair<Nanos, std::string_view>> causes;
  causes.reserve(log.pauses_by_cause.size());
  for (const auto& [name, pauses] : log.pauses_by_cause) causes.emplace_back(-pauses.sum(), name);
  std::ranges::sort(causes);
  causes.resize(std::min(causes.size(), max_rows));

  Table table = distribution_table("cause");
  for (const auto& [time, name] : causes) add_row(table, name, log.pauses_by_cause.at(name));
  return table;
}

Table worst_pauses(const WholeLogFigures& log) {
  Table table{.columns = {{"when"}, {"pause", true}, {"kind"}, {"cause"}}};
  const bool has_phases =
      std::ranges::any_of(log.worst_pauses, [](const auto& one) { return one.longest_phase.has_value(); });
  if (has_phases) table.columns.push_back({"dominant phase"});
  for (const WorstPause& pause : log.worst_pauses) {
    table.rows.push_back({stamp_text(pause, log.restarts > 0), duration_text(pause.duration),
                          std::string(name_of(pause.kind)), std::string(cause_or_type(pause))});
    if (has_phases) table.rows.back().push_back(phase_text(pause));
  }
  return table;
}

}  // namespace gctail::report
