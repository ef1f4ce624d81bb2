#include <algorithm>
#include <numeric>

#include "exporters/report/report.h"
#include "exporters/report/tables.h"
#include "exporters/report/words.h"

namespace gctail::report {
namespace {

constexpr std::size_t kColumns = 100;
constexpr std::size_t kLabelWidth = 15;
constexpr std::size_t kCauseRows = 5;

constexpr std::string_view kBold = "1";
constexpr std::string_view kFaint = "2";
constexpr std::string_view kGreen = "32";
constexpr EnumMap<Severity, std::string_view> kSeverityStyles{{"1;31", "1;33", "36"}};

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }
std::size_t width_of(std::string_view text) { return std::ranges::count_if(text, starts_character); }

std::string shortened(std::string_view text, std::size_t width) {
  if (width_of(text) <= width) return std::string(text);
  std::size_t end = 0;
  for (std::size_t seen = 0; !starts_character(text[end]) || ++seen < width;) ++end;
  return concat(text.substr(0, end), "…");
}

std::string padded(std::string_view text, std::size_t width, bool to_the_right = false) {
  const std::string spaces(width - std::min(width, width_of(text)), ' ');
  return to_the_right ? concat(spaces, text) : concat(text, spaces);
}

// A number keeps the word after it, which is its unit.
std::string_view first_word(std::string_view text) {
  std::size_t end = text.find(' ');
  while (end != text.npos && end > 0 && text[end - 1] >= '0' && text[end - 1] <= '9') end = text.find(' ', end + 1);
  return text.substr(0, end);
}

std::vector<std::size_t> column_widths(const Table& table) {
  std::vector<std::size_t> widths;
  widths.reserve(table.columns.size());
  for (const Column& column : table.columns) widths.push_back(column.heading.size());
  for (const auto& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  while (std::accumulate(widths.begin(), widths.end(), 2 * widths.size()) > kColumns) {
    --*std::ranges::max_element(widths);
  }
  return widths;
}

class Screen {
 public:
  explicit Screen(bool colour) : colour_(colour) {}

  std::string styled(std::string_view style, std::string_view text) const {
    return colour_ ? concat("\x1b[", style, "m", text, "\x1b[0m") : std::string(text);
  }
  void line(std::string_view text) { out_.append(text).append("\n"); }
  void heading(std::string_view text) { line("\n" + styled(kBold, text)); }

  // `lead` is `used` columns wide; further lines are indented by `indent`.
  void paragraph(std::string_view lead, std::size_t used, std::size_t indent, std::string_view text) {
    out_ += lead;
    for (bool first = true; !text.empty(); first = false) {
      const std::string_view word = first_word(text);
      text.remove_prefix(std::min(word.size() + 1, text.size()));
      if (used + width_of(word) + 1 > kColumns) {
        out_.append("\n").append(used = indent, ' ');
      } else if (!first) {
        out_ += ' ';
        ++used;
      }
      out_ += word;
      used += width_of(word);
    }
    out_ += '\n';
  }

  void fact(std::string_view label, std::string_view text) {
    paragraph(padded(label, kLabelWidth), kLabelWidth, kLabelWidth, text);
  }

  // Rows after `second_heading`, if there is one, are those of a second table with the same columns.
  void table(const Table& table, std::optional<std::size_t> second_heading = std::nullopt) {
    const std::vector<std::size_t> widths = column_widths(table);
    const auto layout = [&](const auto& cell_at) {
      std::string text;
      for (std::size_t i = 0; i < widths.size(); ++i) {
        text += "  " + padded(shortened(cell_at(i), widths[i]), widths[i], table.columns[i].numeric);
      }
      return text.erase(text.find_last_not_of(' ') + 1);
    };
    line(styled(kFaint, layout([&](std::size_t i) { return table.columns[i].heading; })));
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const std::string text = layout([&](std::size_t i) { return std::string_view(table.rows[row][i]); });
      line(row == second_heading ? styled(kFaint, text) : text);
    }
  }

  std::string take() { return std::move(out_); }

 private:
  bool colour_;
  std::string out_;
};

void write_facts(Screen& screen, const Report& report) {
  screen.line(screen.styled(kBold, shortened(report.title(), kColumns)));
  screen.fact("JVM", jvm_text(report.subject, report.figures));
  screen.fact("Covers", report.coverage());
  for (const Fact& fact : facts_of(report.subject, report.figures, report.summary)) {
    const std::string lead = padded(fact.label, kLabelWidth) + fact.value;
    if (fact.detail.empty()) {
      screen.line(lead);
    } else {
      screen.paragraph(padded(lead + "  ", kLabelWidth + 12), std::max(width_of(lead) + 2, kLabelWidth + 12),
                       kLabelWidth + 12, fact.detail);
    }
  }
}

void write_findings(Screen& screen, const Report& report) {
  constexpr std::size_t kIndent = 12;
  screen.heading("Findings");
  if (report.findings.empty()) screen.line("  " + screen.styled(kGreen, "None in what this log shows."));
  for (const Finding& finding : report.findings) {
    const std::string title = concat(finding.title, ".");
    screen.paragraph(
        concat("  ", screen.styled(kSeverityStyles[finding.severity], padded(name_of(finding.severity), 10)),
               screen.styled(kBold, title), " "),
        kIndent + title.size() + 1, kIndent, finding.evidence);
    screen.paragraph(std::string(kIndent, ' '), kIndent, kIndent, finding.advice);
  }
}

void write_pauses(Screen& screen, const Summary& summary) {
  if (summary.pauses.count() == 0) return;
  screen.heading("Pauses");
  Table table = pauses_by_kind(summary);
  const Table causes = pauses_by_cause(summary, kCauseRows);
  const std::size_t second_heading = table.rows.size();
  const std::int64_t all = std::ssize(summary.pauses_by_cause);
  table.rows.emplace_back(table.columns.size()).front() =
      all > std::ssize(causes.rows) ? concat("cause (top ", count_text(kCauseRows), " of ", count_text(all), ")")
                                    : "cause";
  table.rows.insert(table.rows.end(), causes.rows.begin(), causes.rows.end());
  screen.table(table, second_heading);

  screen.heading("Worst pauses");
  screen.table(worst_pauses(summary));
}

void write_blind_spots(Screen& screen, const Report& report) {
  if (report.blind_spots.empty()) return;
  screen.heading("Not in this log");
  for (const BlindSpot& spot : report.blind_spots) {
    screen.paragraph("  ", 2, 4, spot.flag.empty() ? spot.text : concat(spot.text, " Add ", spot.flag));
    if (spot.id != "unrecognised") continue;
    for (const Examples::Line& line : report.examples.lines()) {
      const std::string_view file = std::string_view(line.file).substr(line.file.rfind('/') + 1);
      screen.line(concat("    ", shortened(file, 80), ":", std::to_string(line.number)));
      screen.line("      " + screen.styled(kFaint, shortened(line.text, kColumns - 6)));
    }
  }
}

}  // namespace

std::string to_text(const Report& report, bool colour) {
  Screen screen(colour);
  write_facts(screen, report);
  write_findings(screen, report);
  write_pauses(screen, report.summary);
  write_blind_spots(screen, report);
  return screen.take();
}

}  // namespace gctail::report
