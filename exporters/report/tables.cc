#include "exporters/report/tables.h"

#include <algorithm>
#include <cmath>

#include "exporters/report/words.h"

namespace gctail::report {
namespace {

// In the largest unit of time that the log is long enough to support.
std::string trend_text(const HeapTrend& trend, Optional<Nanos> period) {
  if (!trend.bytes_per_second || !period) return {};
  const double speed = std::abs(*trend.bytes_per_second);
  if (speed == 0) return ", steady";
  const Nanos unit = *period >= kHour ? kHour : *period >= kMinute ? kMinute : kSecond;
  return concat(*trend.bytes_per_second > 0 ? ", rising " : ", falling ", size_text(speed * to_seconds(unit)),
                unit == kHour     ? "/h"
                : unit == kMinute ? "/min"
                                  : "/s");
}

Fact heap_fact(std::string_view label, const HeapTrend& trend, Optional<Nanos> period) {
  if (trend.least == trend.most) return {label, size_text(trend.last)};
  return {
      label, size_text(trend.last),
      concat("last; ranged from ", size_text(trend.least), " to ", size_text(trend.most), trend_text(trend, period))};
}

Fact flow_fact(std::string_view label, Bytes amount, const Figures& figures) {
  const auto rate = figures.per_second(amount);
  if (!rate) return {label, size_text(amount), "in all"};
  return {label, size_text(*rate) + "/s", size_text(amount) + " in all"};
}

Fact pause_fact(const Subject& subject) {
  const Occurrences pauses = subject.timeline.occurrences(Sign::pause);
  if (!subject.totals.can_see_pauses()) return {"Pauses", "not logged"};
  if (pauses.count == 0) return {"Pauses", "none in the log"};
  return {"Longest pause", duration_text(pauses.longest),
          concat("of ", counted(pauses.count, "pause"), ", ", duration_text(pauses.time), " in all")};
}

Fact concurrent_fact(const Totals& totals, const Figures& figures) {
  std::int64_t cycles = 0;
  for (const auto& entry : totals.cycles) cycles += entry.total;
  Fact fact{"Concurrent GC", duration_text(*totals.concurrent_time), "in " + counted(cycles, "finished cycle")};
  if (figures.running_time) {
    fact.detail += concat(", ", percent_text(ratio(*totals.concurrent_time, *figures.running_time)), " of the time");
  }
  return fact;
}

Fact safepoint_fact(const Summary& summary) {
  const Distribution& stops = summary.other_safepoints;
  if (stops.count() == 0) return {"Other stops", "none", "every safepoint was for GC"};
  Fact fact{"Other stops", duration_text(stops.sum()),
            concat("in ", counted(stops.count(), "safepoint"), ", longest ", duration_text(stops.max()))};
  const auto& operations = summary.totals.other_safepoint_time_by_operation;
  const auto most = std::ranges::max_element(operations, {}, &Tally<Operation>::Entry::total);
  if (most != operations.end() && most->key != Operation{}) fact.detail += concat(", most in ", most->key.name());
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

std::string stamp_text(const WorstPauses::Entry& entry, bool several_runs) {
  const Stamp& at = entry.pause.at;
  if (at.time) return time_text(*at.time);
  const std::string run = several_runs ? concat("run ", count_text(entry.run), ", ") : "";
  if (at.uptime) return concat(run, "uptime ", duration_text(*at.uptime));
  return at.gc_id ? concat(run, "GC(", std::to_string(*at.gc_id), ")") : "-";
}

}  // namespace

std::string jvm_text(const Subject& subject, const Figures& figures) {
  const Identity& jvm = subject.jvm;
  std::string text = collector_text(jvm.collector);
  if (!jvm.version.empty()) text += concat(", JVM ", jvm.version.view());
  text += concat(", ", format_text(jvm.format));
  if (jvm.heap_max) return concat(text, ", maximum heap ", size_text(*jvm.heap_max));
  return figures.most_committed > 0 ? concat(text, ", committed heap up to ", size_text(figures.most_committed)) : text;
}

std::string coverage_text(const Timeline& timeline) {
  if (timeline.empty() || timeline.end() <= timeline.begin()) return "no span of time";
  std::string period = period_text(timeline.axis(), timeline.begin(), timeline.end());
  const auto time = timeline.running_time();
  if (!time) return period;
  return concat(period, " (", *time < timeline.end() - timeline.begin() ? "running for " : "", duration_text(*time),
                ")");
}

std::vector<Fact> facts_of(const Subject& subject, const Figures& figures) {
  std::vector<Fact> facts;
  if (figures.throughput) facts.push_back({"Throughput", percent_text(*figures.throughput), "of the time not paused"});
  facts.push_back(pause_fact(subject));
  if (figures.after_gc) facts.push_back(heap_fact("Heap after GC", *figures.after_gc, figures.running_time));
  if (figures.live) facts.push_back(heap_fact("Live set", *figures.live, figures.running_time));
  if (figures.allocated) facts.push_back(flow_fact("Allocation", *figures.allocated, figures));
  if (figures.promoted) facts.push_back(flow_fact("Promotion", *figures.promoted, figures));
  return facts;
}

std::vector<Fact> facts_of(const Subject& subject, const Figures& figures, const Summary& summary) {
  std::vector<Fact> facts = facts_of(subject, figures);
  if (summary.totals.concurrent_time) facts.push_back(concurrent_fact(summary.totals, figures));
  // Other JVMs log only the collector's own stops.
  const bool hotspot = subject.jvm.format == Format::unified || subject.jvm.format == Format::legacy;
  if (summary.other_safepoints.count() > 0 || (hotspot && summary.totals.other_safepoint_time)) {
    facts.push_back(safepoint_fact(summary));
  }
  return facts;
}

Table pauses_by_kind(const Summary& summary) {
  Table table = distribution_table("kind");
  for (const PauseKind kind : values_of<PauseKind>()) add_row(table, name_of(kind), summary.pauses_by_kind[kind]);
  if (table.rows.size() > 1) add_row(table, "all", summary.pauses);
  return table;
}

Table pauses_by_cause(const Summary& summary, std::size_t max_rows) {
  std::vector<std::pair<Nanos, std::string_view>> causes;
  causes.reserve(summary.pauses_by_cause.size());
  for (const auto& [name, pauses] : summary.pauses_by_cause) causes.emplace_back(-pauses.sum(), name);
  std::ranges::sort(causes);
  causes.resize(std::min(causes.size(), max_rows));

  Table table = distribution_table("cause");
  for (const auto& [time, name] : causes) add_row(table, name, summary.pauses_by_cause.at(name));
  return table;
}

Table worst_pauses(const Summary& summary) {
  Table table{.columns = {{"when"}, {"pause", true}, {"kind"}, {"cause"}}};
  const auto entries = summary.worst.entries();
  const bool has_phases = std::ranges::any_of(entries, [](const auto& entry) { return entry.dominant.has_value(); });
  if (has_phases) table.columns.push_back({"dominant phase"});
  for (const WorstPauses::Entry& entry : entries) {
    const Pause& pause = entry.pause;
    auto& row = table.rows.emplace_back(
        std::vector<std::string>{stamp_text(entry, summary.totals.restarts > 0), duration_text(pause.duration),
                                 std::string(name_of(pause.kind)), std::string(cause_or_type(pause))});
    if (!has_phases) continue;
    const auto& part = entry.dominant;
    if (part && part->duration < pause.duration / 5) {
      row.emplace_back("none over 20%");
      continue;
    }
    row.push_back(part
                      ? concat(part->phase.name(), " ",
                               count_text(std::lround(100 * std::min(ratio(part->duration, pause.duration), 1.0))), "%")
                      : "-");
  }
  return table;
}

}  // namespace gctail::report
