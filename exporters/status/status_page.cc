#include "exporters/status/status_page.h"

#include <algorithm>
#include <tuple>

#include "exporters/report/page.h"
#include "exporters/report/words.h"
#include "exporters/status/query.h"

namespace gctail::status {
namespace {

using report::badge_html;
using report::concat;
using report::escaped;

// Shorter pauses end before anyone has read the page.
constexpr Nanos kNotablePause = kSecond;

struct Row {
  const JvmStatus* jvm = nullptr;
  std::vector<report::Finding> findings;

  bool is_frozen() const { return jvm->view.source.pause_in_progress >= kNotablePause; }
  bool is_blind() const { return jvm->state == State::unreadable || jvm->state == State::missing; }
  bool has_at_least(report::Severity severity) const { return !findings.empty() && findings[0].severity <= severity; }
  bool needs_attention() const { return is_frozen() || is_blind() || has_at_least(report::Severity::warning); }
  // Lowest first.
  auto rank() const {
    return std::tuple(!is_frozen(), !has_at_least(report::Severity::critical), !is_blind(), !needs_attention(),
                      jvm->state);
  }
};

report::Subject subject_of(const JvmStatus& jvm) {
  return {jvm.view.totals->run.identity, *jvm.view.totals, *jvm.timeline};
}

std::string_view name_of(const JvmStatus& jvm) { return jvm.view.labels->at("jvm"); }

std::string other_labels(const JvmStatus& jvm) {
  std::string text;
  for (const auto& [name, value] : *jvm.view.labels) {
    if (name != "jvm") text += concat(text.empty() ? "" : ", ", name, "=", value);
  }
  return text;
}

std::string small_html(std::string_view text) {
  return text.empty() ? "" : concat("<small>", escaped(text), "</small>");
}

std::string state_html(const Row& row) {
  if (row.is_frozen()) {
    return badge_html("critical", "paused for " + report::duration_text(row.jvm->view.source.pause_in_progress));
  }
  switch (row.jvm->state) {
    case State::unreadable: return badge_html("critical", "cannot read");
    case State::missing: return badge_html("warning", "waiting for the file");
    case State::catching_up: return badge_html("notice", "catching up");
    case State::no_gc_lines: return badge_html("idle", "no GC line yet");
    case State::following: break;
  }
  return badge_html("good", row.jvm->polled ? "polling" : "following");
}

std::string findings_html(const Row& row) {
  if (row.findings.empty()) return row.jvm->timeline->empty() ? "" : "none";
  const report::Finding& worst = row.findings.front();
  return concat(
      "<b class=", gctail::name_of(worst.severity), ">", escaped(worst.title), "</b>",
      row.findings.size() > 1 ? small_html(concat("and ", std::to_string(row.findings.size() - 1), " more")) : "");
}

std::string last_event_text(const Totals& totals, Nanos now) {
  const auto time = totals.time_of(totals.last_event);
  if (!time) return {};
  const Nanos age = saturating_add(now, -*time);
  if (age < -kMinute) return report::duration_text(-age) + " ahead of this clock";
  return age < kSecond ? "just now" : report::duration_text(age / kSecond * kSecond) + " ago";
}

std::string row_html(const Row& row, Nanos now) {
  const JvmStatus& jvm = *row.jvm;
  const Collector collector = jvm.view.totals->run.identity.collector;
  std::string files;
  for (const std::string& file : jvm.files) files += concat(files.empty() ? "" : "<br>", escaped(file));
  return concat("<tr><td class=name><a href='?", escaped(to_query(*jvm.view.labels)), "'>", escaped(name_of(jvm)),
                "</a>", small_html(other_labels(jvm)), "<td>", state_html(row), "<td>",
                collector == Collector::unknown ? "" : report::collector_text(collector), "<td data-label=findings>",
                findings_html(row), "<td data-label='last event'>", last_event_text(*jvm.view.totals, now),
                "<td class=n data-label=lag>", row.is_blind() ? "" : report::size_text(jvm.view.source.lag),
                "<td class=wide><code>", files, "</code>", small_html(jvm.problem), "</tr>\n");
}

void write_list(report::Page& page, std::span<const Row> rows, Nanos now) {
  page.add_html(
      "<div class='card scroll fleet' tabindex=0><table><thead><tr><th>JVM<th>state<th>collector<th>findings"
      "<th>last event<th class=n>lag<th>files<tbody>\n");
  for (const Row& row : rows) page.add_html(row_html(row, now));
  page.add_html("</table></div>\n");
}

void write_problems(report::Page& page, const std::vector<std::string>& problems) {
  if (problems.empty()) return;
  page.add_html("<ul class='card findings'>");
  for (const std::string& problem : problems) {
    page.add_html(concat("<li>", badge_html("warning", "warning"), "<div>", escaped(problem), "</div>"));
  }
  page.add_html("</ul>\n");
}

std::string_view reason_for_no_data(State state) {
  switch (state) {
    case State::unreadable:
      return "The agent keeps trying. Its user must be able to read the log and enter its folder.";
    case State::missing:
      return "The log is counted from its first byte once it appears. A JVM writes one with "
             "-Xlog:gc*,safepoint:file=PATH, or before JDK 9 with -Xloggc:PATH.";
    case State::no_gc_lines: return "The file is there, but none of its lines is from a GC log so far.";
    case State::catching_up:
    case State::following: break;
  }
  return "No collection has been read from this run since the agent started.";
}

void write_recent_past(report::Page& page, const Row& row) {
  const report::Subject subject = subject_of(*row.jvm);
  if (subject.timeline.empty()) {
    page.note(reason_for_no_data(row.jvm->state));
  } else {
    page.note(concat("Figures and findings cover this run ", report::coverage_text(subject.timeline), "."));
    page.facts(report::facts_of(subject, report::figures_of(subject)));
    page.findings(row.findings);
    page.charts(subject.timeline);
  }
  page.blind_spots(report::blind_spots_of(subject));
}

std::vector<Row> select_rows(const FleetStatus& fleet, const Labels& wanted) {
  std::vector<Row> rows;
  for (const JvmStatus& jvm : fleet.jvms) {
    if (!std::ranges::includes(*jvm.view.labels, wanted)) continue;
    const bool exact = *jvm.view.labels == wanted;
    if (exact) rows.clear();
    rows.push_back({&jvm, report::findings_of(subject_of(jvm))});
    if (exact) break;
  }
  std::ranges::sort(rows, [](const Row& a, const Row& b) {
    return a.rank() != b.rank() ? a.rank() < b.rank() : *a.jvm->view.labels < *b.jvm->view.labels;
  });
  return rows;
}

void write_heading(report::Page& page, std::span<const Row> rows) {
  if (rows.size() == 1) {
    const report::Subject subject = subject_of(*rows.front().jvm);
    if (subject.jvm.format != Format::unknown) page.note(report::jvm_text(subject, report::figures_of(subject)));
  } else if (!rows.empty()) {
    const std::int64_t troubled = std::ranges::count_if(rows, &Row::needs_attention);
    page.note(troubled == 0 ? "None needs attention."
                            : concat(report::count_text(troubled), troubled == 1 ? " needs" : " need",
                                     " attention; the worst come first."));
  }
}

}  // namespace

StatusPage render(const FleetStatus& fleet, std::string_view query) {
  Labels wanted = parse_query(query);
  // A proxy may add parameters of its own.
  if (!wanted.contains("jvm")) wanted.clear();
  const std::vector<Row> rows = select_rows(fleet, wanted);

  const std::string title = rows.size() == 1 ? std::string(name_of(*rows.front().jvm))
                            : !rows.empty()  ? report::counted(std::ssize(rows), "JVM")
                            : wanted.empty() ? "No JVM yet"
                                             : "No such JVM";
  // Links are relative, for a proxy that adds a prefix.
  report::Page page(title + " - gctail", concat(rows.size() < fleet.jvms.size() ? "<a href='?'>All JVMs</a>" : "",
                                                "<a href='.", escaped(fleet.metrics_path), "'>Metrics</a>"));
  page.title(title);
  write_heading(page, rows);
  if (wanted.empty()) write_problems(page, fleet.problems);
  if (!rows.empty()) write_list(page, rows, fleet.now);
  if (rows.size() == 1) write_recent_past(page, rows.front());
  page.add_html(concat("<footer>As of ", report::time_text(fleet.now), " UTC</footer>"));
  return {.found = wanted.empty() || !rows.empty(), .html = std::move(page).finish()};
}

}  // namespace gctail::status
