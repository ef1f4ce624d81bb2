#include "exporters/report/page.h"
#include "exporters/report/report.h"
#include "exporters/report/words.h"

namespace gctail::report {

std::string to_html(const Report& report) {
  const Summary& summary = report.summary;
  Page page("GC report: " + report.title(), "GC report");
  page.title(report.title());
  page.note(jvm_text(report.subject, report.figures));
  page.note("Covers " + report.coverage());
  page.facts(facts_of(report.subject, report.figures, summary));
  page.findings(report.findings);
  page.charts(report.subject.timeline);

  if (summary.pauses.count() > 0) {
    page.heading("Worst pauses");
    page.table(worst_pauses(summary));
    page.heading("Pauses by kind");
    page.table(pauses_by_kind(summary));
    page.heading("Pauses by cause");
    page.table(pauses_by_cause(summary, summary.pauses_by_cause.size()));
  }

  page.blind_spots(report.blind_spots);
  if (!report.examples.lines().empty()) {
    Table examples{.columns = {{"file"}, {"line", true}, {"unrecognised text"}}};
    for (const Examples::Line& line : report.examples.lines()) {
      examples.rows.push_back({line.file, std::to_string(line.number), line.text});
    }
    page.table(examples);
  }
  return std::move(page).finish();
}

}  // namespace gctail::report
