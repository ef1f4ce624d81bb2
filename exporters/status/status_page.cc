#include "exporters/status/status_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/cursor.h"
#include "exporters/report/humanize.h"
#include "exporters/status/jvm_row.h"
#include "exporters/status/query.h"

namespace gctail::status {
namespace {

using report::badge_html;
using report::escaped;

// Each request judges every JVM, so a tab that is left open asks less often in a large fleet.
Nanos refresh_period(const FleetStatus& fleet) { return (10 + std::ssize(fleet.jvms) / 50) * kSecond; }

std::string small_html(std::string_view text) {
  return text.empty() ? "" : fmt::format("<small>{}</small>", report::prose_html(text));
}

std::string findings_html(const JvmRow& row) {
  const std::vector<Finding>& findings = row.diagnosis.findings;
  if (findings.empty()) return escaped(row.all_clear().badge);
  const auto symptoms = std::ranges::count(findings, findings[0].type, &Finding::symptom_of);
  const auto others = std::ranges::count(findings, nullptr, &Finding::symptom_of) - 1;
  std::vector<std::string> more;
  if (symptoms > 0) more.push_back("with " + report::counted(symptoms, "symptom"));
  if (others > 0) more.push_back(fmt::format("and {} more", others));
  if (row.diagnosis.doubt == Doubt::lines_lost) more.emplace_back(report::all_clear_for(row.diagnosis).badge);
  return fmt::format("<b class={}>{}</b>{}", row.urgency == Urgency::finished ? "idle" : name_of(findings[0].severity),
                     escaped(findings[0].type->title), small_html(fmt::to_string(fmt::join(more, ", "))));
}

std::string last_event_text(const Totals& totals, WallTime now) {
  const auto time = totals.time_of(totals.last_event);
  if (!time) return {};
  const Nanos age = saturating_add(now, -*time);
  if (age < -kMinute) return report::duration_text(-std::max(age, -kMaxQuantity)) + " ahead of this clock";
  return age < kSecond ? "just now" : report::duration_text(age / kSecond * kSecond) + " ago";
}

std::string row_html(const JvmRow& row, WallTime now) {
  const JvmStatus& jvm = *row.jvm;
  const Collector collector = row.diagnosis.collector;
  const std::vector<Finding>& findings = row.diagnosis.findings;
  const Badge state = row.state();
  std::string files;
  for (const std::string& file : jvm.files) files += fmt::format("{}{}", files.empty() ? "" : "<br>", escaped(file));
  return fmt::format(
      "<tr data-urgency={} data-finding='{}'><td class=name><a href='?{}'>{}</a>{}<td class=state>{}{}<td>{}"
      "<td data-label=findings>{}<td data-label='last event'>{}<td class=n data-label=lag>{}"
      "<td class=wide><code>{}</code>{}</tr>\n",
      name_of(row.urgency), findings.empty() ? "" : findings[0].type->id, escaped(to_query(*jvm.view.labels)),
      escaped(row.title()), small_html(row.other_labels()), badge_html(state.tone, state.text),
      small_html(state.detail), collector == Collector::unknown ? "" : report::collector_text(collector),
      findings_html(row), last_event_text(*jvm.view.totals, now),
      jvm.view.source.up ? report::size_text(jvm.view.source.lag) : "", files, small_html(jvm.problem));
}

void write_list(report::Page& page, std::span<const JvmRow> rows, WallTime now) {
  page.add_html(
      "<div class='card scroll fleet' tabindex=0><table><thead><tr><th>JVM<th>state<th>collector<th>findings"
      "<th>last event<th class=n>lag<th>files<tbody>\n");
  for (const JvmRow& row : rows) page.add_html(row_html(row, now));
  page.add_html("</table></div>\n");
}

void write_problems(report::Page& page, const std::vector<std::string>& problems) {
  if (problems.empty()) return;
  page.add_html("<ul class='card findings'>");
  for (const std::string& problem : problems) {
    page.add_html(fmt::format("<li>{}<div>{}</div>", badge_html("warning", "warning"), escaped(problem)));
  }
  page.add_html("</ul>\n");
}

// A JVM without a log has only its own counters.
std::vector<report::Fact> counters_of(const ProcessState& process) {
  std::vector<report::Fact> facts;
  if (process.heap_used) {
    facts.push_back({"Heap in use", report::size_text(*process.heap_used),
                     process.heap_committed ? "of " + report::size_text(*process.heap_committed) + " committed" : ""});
  }
  if (process.perf == nullptr) return facts;
  constexpr EnumMap<PauseKind, std::string_view> kLabels{
      {"Young GC time", "Mixed GC time", "Full GC time", "Cycle pause time"}};
  for (const PauseKind kind : values_of<PauseKind>()) {
    const Total time = process.perf->gc_time[kind];
    if (!time) continue;
    facts.push_back({kLabels[kind], report::duration_text(*time),
                     "in " + report::counted(process.perf->collections[kind].value_or(0), "collection")});
  }
  if (const Total time = process.perf->safepoint_time)
    facts.push_back({"Safepoints", report::duration_text(*time), "in all"});
  return facts;
}

void write_recent_past(report::Page& page, const JvmRow& row) {
  const Timeline& timeline = row.jvm->recent_past->timeline();
  const Diagnosis& diagnosis = row.diagnosis;
  if (!timeline.empty()) {
    page.note(
        fmt::format("Figures cover this run {}.{}", report::coverage_text(diagnosis.period),
                    diagnosis.period.is_estimated ? " The log has only uptimes, so its file's times date it." : ""));
    page.facts(report::facts_of(diagnosis));
  } else if (!row.jvm->view.has_log()) {
    page.facts(counters_of(*row.jvm->view.process));
  }
  page.findings(diagnosis, row.all_clear());
  page.charts(diagnosis, timeline);
  page.worst_pauses(diagnosis);
  page.blind_spots(diagnosis.blind_spots);
}

// Each word of the filter must occur in what the JVM's row says, in any case.
bool passes(const JvmRow& row, std::string_view filter) {
  if (filter.empty()) return true;
  const auto& findings = row.diagnosis.findings;
  std::string text = fmt::format("{} {} {} {} {}", row.title(), row.other_labels(), row.state().text,
                                 report::collector_text(row.diagnosis.collector), fmt::join(row.jvm->files, " "));
  for (const Finding& one : findings)
    text += fmt::format(" {} {} {}", one.type->id, one.type->title, name_of(one.severity));
  return std::ranges::all_of(std::views::split(filter, ' '), [&](const auto& word) {
    return word.empty() || !std::ranges::search(text, word, {}, to_lower, to_lower).empty();
  });
}

std::vector<JvmRow> select_rows(const FleetStatus& fleet, const Labels& wanted, std::string_view filter) {
  const auto exact = std::ranges::find_if(fleet.jvms, [&](const JvmStatus& jvm) { return *jvm.view.labels == wanted; });
  if (exact != fleet.jvms.end()) return {JvmRow(*exact, fleet.now)};

  std::vector<std::pair<std::string, const JvmStatus*>> named;
  for (const JvmStatus& jvm : fleet.jvms) {
    if (!std::ranges::includes(*jvm.view.labels, wanted)) continue;
    const auto pod = jvm.view.labels->find("pod");
    named.emplace_back(fmt::format("{} {}", pod == jvm.view.labels->end() ? jvm.view.labels->at("jvm") : pod->second,
                                   to_query(*jvm.view.labels)),
                       &jvm);
  }
  std::ranges::sort(named, [](const auto& a, const auto& b) { return is_naturally_less(a.first, b.first); });
  std::vector<JvmRow> rows;
  for (const auto& [name, jvm] : named) {
    if (JvmRow row(*jvm, fleet.now); passes(row, filter)) rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(rows, {}, &JvmRow::urgency);
  return rows;
}

std::string summary_of(std::span<const JvmRow> rows) {
  const std::int64_t troubled = std::ranges::count_if(rows, needs_attention, &JvmRow::urgency);
  const std::int64_t unknown = std::ranges::count(rows, Urgency::not_known, &JvmRow::urgency);
  std::string text = unknown > 0 ? fmt::format("Too little is known about {}.", report::count_text(unknown)) : "";
  if (troubled == 0) return unknown > 0 ? text : "None needs attention.";
  return fmt::format("{} {} attention; the worst come first. {}", report::count_text(troubled),
                     troubled == 1 ? "needs" : "need", text);
}

void write_introduction(report::Page& page, const JvmRow& row) {
  const JvmView& view = row.jvm->view;
  const bool is_known = row.diagnosis.format != Format::unknown || view.process != nullptr;
  const bool has_pid = view.process != nullptr && view.source.jvm_is_up == true;
  if (is_known)
    page.note(report::jvm_text(row.diagnosis) + (has_pid ? fmt::format(", pid {}", view.process->pid) : ""));
  if (const std::string restart = row.restart_text(); !restart.empty()) page.note(restart);
}

}  // namespace

StatusPage render(const FleetStatus& fleet, std::string_view query) {
  constexpr std::size_t kMaxFilter = 200;
  Labels wanted = parse_query(query);
  std::string filter;
  // A proxy may add parameters of its own.
  if (!wanted.contains("jvm")) filter = std::exchange(wanted, {})["filter"].substr(0, kMaxFilter);
  const std::vector<JvmRow> rows = select_rows(fleet, wanted, filter);

  const std::string title = rows.size() == 1                       ? rows.front().title()
                            : !rows.empty()                        ? report::counted(std::ssize(rows), "JVM")
                            : wanted.empty() && fleet.jvms.empty() ? "No JVM yet"
                                                                   : "No such JVM";
  // Links are relative, so that they work behind a proxy that adds a prefix.
  report::Page page(
      title + " - gctail",
      fmt::format("{}<a href='.{}'>Metrics</a>", rows.size() < fleet.jvms.size() ? "<a href='?'>All JVMs</a>" : "",
                  escaped(fleet.metrics_path)),
      refresh_period(fleet));
  page.title(title);
  if (rows.size() == 1) write_introduction(page, rows.front());
  if (rows.size() > 1) page.note(summary_of(rows));
  if (wanted.empty() && fleet.jvms.size() > 1) {
    page.add_html(
        fmt::format("<form role=search><input type=search name=filter value='{}' aria-label=Filter "
                    "placeholder='Name, pod, state or finding'><button>Filter</button></form>\n",
                    escaped(filter)));
  }
  if (wanted.empty()) write_problems(page, fleet.problems);
  if (!rows.empty()) write_list(page, rows, fleet.now);
  if (rows.size() == 1) write_recent_past(page, rows.front());
  page.add_html(fmt::format("<footer>As of {} UTC. The page reloads every {}.</footer>", report::time_text(fleet.now),
                            report::duration_text(refresh_period(fleet))));
  return {.found = wanted.empty() || !rows.empty(), .html = std::move(page).finish()};
}

}  // namespace gctail::status
