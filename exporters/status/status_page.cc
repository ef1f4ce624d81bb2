#include "exporters/status/status_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "exporters/report/humanize.h"
#include "exporters/report/page.h"
#include "exporters/status/query.h"

namespace gctail::status {
namespace {

using report::badge_html;
using report::escaped;

struct StateWords {
  std::string_view tone;
  std::string_view badge;
  std::string_view reason_for_no_data = "No collection has been read from this run since the agent started.";
};

// The rows are in the order of LogState.
constexpr StateWords kStateWords[] = {
    {"critical", "cannot read", "The agent keeps trying. Its user must be able to read the log and enter its folder."},
    {"warning", "waiting for the file",
     "The log is counted from its first byte once it appears. A JVM writes one with -Xlog:gc*,safepoint:file=PATH, or "
     "before JDK 9 with -Xloggc:PATH."},
    {"notice", "catching up"},
    {"good", "following"},
    {"idle", "no GC line yet", "The file is there, but none of its lines is from a GC log so far."},
};

struct JvmRow {
  const JvmStatus* jvm = nullptr;
  Diagnosis diagnosis = diagnose({jvm->view.totals->run.identity, *jvm->view.totals, *jvm->timeline});
  Urgency urgency = urgency_of(diagnosis, jvm->view.source.pause_in_progress,
                               jvm->state == LogState::unreadable || jvm->state == LogState::missing);
};

std::string other_labels(const JvmStatus& jvm) {
  std::string text;
  for (const auto& [name, value] : *jvm.view.labels) {
    if (name != "jvm") text += fmt::format("{}{}={}", text.empty() ? "" : ", ", name, value);
  }
  return text;
}

std::string small_html(std::string_view text) {
  return text.empty() ? "" : fmt::format("<small>{}</small>", escaped(text));
}

std::string state_html(const JvmRow& row) {
  const JvmStatus& jvm = *row.jvm;
  const Nanos paused = jvm.view.source.pause_in_progress;
  if (row.urgency.frozen) return badge_html("critical", "paused for " + report::duration_text(paused));
  const StateWords& words = kStateWords[static_cast<std::size_t>(jvm.state)];
  return badge_html(words.tone, jvm.state == LogState::following && jvm.polled ? "polling" : words.badge);
}

std::string findings_html(const JvmRow& row) {
  const std::vector<Finding>& findings = row.diagnosis.findings;
  if (findings.empty()) return row.jvm->timeline->empty() ? "" : "none";
  return fmt::format("<b class={}>{}</b>{}", name_of(findings[0].severity), escaped(findings[0].type->title),
                     findings.size() > 1 ? small_html(fmt::format("and {} more", findings.size() - 1)) : "");
}

std::string last_event_text(const Totals& totals, WallTime now) {
  const auto time = totals.time_of(totals.last_event);
  if (!time) return {};
  const Nanos age = saturating_add(now, -*time);
  if (age < -kMinute) return report::duration_text(-age) + " ahead of this clock";
  return age < kSecond ? "just now" : report::duration_text(age / kSecond * kSecond) + " ago";
}

std::string row_html(const JvmRow& row, WallTime now) {
  const JvmStatus& jvm = *row.jvm;
  const Collector collector = row.diagnosis.collector;
  std::string files;
  for (const std::string& file : jvm.files) files += fmt::format("{}{}", files.empty() ? "" : "<br>", escaped(file));
  return fmt::format(
      "<tr><td class=name><a href='?{}'>{}</a>{}<td>{}<td>{}<td data-label=findings>{}"
      "<td data-label='last event'>{}<td class=n data-label=lag>{}<td class=wide><code>{}</code>{}</tr>\n",
      escaped(to_query(*jvm.view.labels)), escaped(jvm.view.labels->at("jvm")), small_html(other_labels(jvm)),
      state_html(row), collector == Collector::unknown ? "" : report::collector_text(collector), findings_html(row),
      last_event_text(*jvm.view.totals, now), row.urgency.log_is_down ? "" : report::size_text(jvm.view.source.lag),
      files, small_html(jvm.problem));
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

void write_recent_past(report::Page& page, const JvmRow& row) {
  if (row.jvm->timeline->empty()) {
    page.note(kStateWords[static_cast<std::size_t>(row.jvm->state)].reason_for_no_data);
  } else {
    page.note(fmt::format("Figures and findings cover this run {}.", report::coverage_text(row.diagnosis.period)));
    page.diagnosis(row.diagnosis, *row.jvm->timeline);
  }
  page.blind_spots(row.diagnosis.blind_spots);
}

std::vector<JvmRow> select_rows(const FleetStatus& fleet, const Labels& wanted) {
  std::vector<JvmRow> rows;
  for (const JvmStatus& jvm : fleet.jvms) {
    if (*jvm.view.labels == wanted) return {JvmRow{&jvm}};
    if (std::ranges::includes(*jvm.view.labels, wanted)) rows.push_back({&jvm});
  }
  std::ranges::sort(rows, [](const JvmRow& a, const JvmRow& b) {
    if (a.urgency != b.urgency) return a.urgency > b.urgency;
    return std::tie(a.jvm->state, *a.jvm->view.labels) < std::tie(b.jvm->state, *b.jvm->view.labels);
  });
  return rows;
}

void write_heading(report::Page& page, std::span<const JvmRow> rows) {
  if (rows.size() == 1) {
    if (rows[0].diagnosis.format != Format::unknown) page.note(report::jvm_text(rows[0].diagnosis));
  } else if (!rows.empty()) {
    const std::int64_t troubled =
        std::ranges::count_if(rows, [](const JvmRow& row) { return row.urgency.needs_attention; });
    page.note(troubled == 0 ? "None needs attention."
                            : fmt::format("{} {} attention; the worst come first.", report::count_text(troubled),
                                          troubled == 1 ? "needs" : "need"));
  }
}

}  // namespace

StatusPage render(const FleetStatus& fleet, std::string_view query) {
  Labels wanted = parse_query(query);
  // A proxy may add parameters of its own.
  if (!wanted.contains("jvm")) wanted.clear();
  const std::vector<JvmRow> rows = select_rows(fleet, wanted);

  const std::string title = rows.size() == 1 ? rows.front().jvm->view.labels->at("jvm")
                            : !rows.empty()  ? report::counted(std::ssize(rows), "JVM")
                            : wanted.empty() ? "No JVM yet"
                                             : "No such JVM";
  // Links are relative, so that they work behind a proxy that adds a prefix.
  report::Page page(title + " - gctail", fmt::format("{}<a href='.{}'>Metrics</a>",
                                                     rows.size() < fleet.jvms.size() ? "<a href='?'>All JVMs</a>" : "",
                                                     escaped(fleet.metrics_path)));
  page.title(title);
  write_heading(page, rows);
  if (wanted.empty()) write_problems(page, fleet.problems);
  if (!rows.empty()) write_list(page, rows, fleet.now);
  if (rows.size() == 1) write_recent_past(page, rows.front());
  page.add_html(fmt::format("<footer>As of {} UTC</footer>", report::time_text(fleet.now)));
  return {.found = wanted.empty() || !rows.empty(), .html = std::move(page).finish()};
}

}  // namespace gctail::status
