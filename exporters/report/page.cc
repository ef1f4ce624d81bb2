#include "exporters/report/page.h"

#include <algorithm>

#include "base/text.h"
#include "exporters/prometheus/exposition.h"
#include "exporters/report/charts.h"
#include "exporters/report/style_sheet.h"
#include "exporters/report/words.h"

namespace gctail::report {

std::string escaped(std::string_view text) {
  std::string html;
  for (const char byte : printable(text)) {
    switch (byte) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      case '\'': html += "&#39;"; break;
      default: html += byte;
    }
  }
  return html;
}

namespace {

// As one word of code, a flag is not broken after its dash.
std::string with_flags_as_code(std::string_view text) {
  std::string html;
  for (std::size_t flag = text.find(" -X"); flag != text.npos; flag = text.find(" -X")) {
    const std::size_t end = std::min(text.find_first_of(" ,.;", flag + 1), text.size());
    html += concat(escaped(text.substr(0, flag)), " <code>", escaped(text.substr(flag + 1, end - flag - 1)), "</code>");
    text.remove_prefix(end);
  }
  return html + escaped(text);
}

}  // namespace

std::string badge_html(std::string_view tone, std::string_view text) {
  return concat("<span class='badge ", tone, "'>", escaped(text), "</span>");
}

// The empty icon spares the browser a request for one.
Page::Page(std::string_view title, std::string_view navigation_html)
    : out_(concat("<!doctype html>\n<html lang=en><head><meta charset=utf-8>"
                  "<meta name=viewport content='width=device-width,initial-scale=1'>"
                  "<link rel=icon href='data:,'><title>",
                  escaped(title), "</title><style>", kStyleSheet, "</style></head>\n<body><header><b>gctail</b><span>",
                  version(), "</span><nav>", navigation_html, "</nav></header>\n<main>\n")) {}

void Page::title(std::string_view text) { out_ += concat("<h1>", escaped(text), "</h1>\n"); }

void Page::heading(std::string_view text) { out_ += concat("<h2>", escaped(text), "</h2>\n"); }

void Page::note(std::string_view text) { out_ += concat("<p class=note>", escaped(text), "</p>\n"); }

void Page::facts(std::span<const Fact> facts) {
  out_ += "<dl class=facts>";
  for (const Fact& fact : facts) {
    out_ += concat("<div><dt>", escaped(fact.label), "</dt><dd><b>", escaped(fact.value), "</b> ", escaped(fact.detail),
                   "</dd></div>");
  }
  out_ += "</dl>\n";
}

void Page::findings(std::span<const Finding> findings) {
  heading("Findings");
  out_ += "<ul class='card findings'>";
  if (findings.empty()) {
    out_ += concat("<li>", badge_html("good", "none"), "<div>Nothing wrong in what the log shows.</div>");
  }
  for (const Finding& finding : findings) {
    const std::string_view severity = name_of(finding.severity);
    out_ +=
        concat("<li id=", finding.id, ">", badge_html(severity, severity), "<div><b>", escaped(finding.title), ".</b> ",
               escaped(finding.evidence), "<p class=note>", with_flags_as_code(finding.advice), "</p></div>");
  }
  out_ += "</ul>\n";
}

void Page::charts(const Timeline& timeline) { out_ += pause_chart(timeline) + heap_chart(timeline); }

void Page::table(const Table& table) {
  const auto cell = [&](std::string_view tag, std::size_t column, std::string_view text) {
    out_ += concat("<", tag, table.columns[column].numeric ? " class=n>" : ">", escaped(text));
  };
  out_ += "<div class='card scroll' tabindex=0><table><thead><tr>";
  for (std::size_t i = 0; i < table.columns.size(); ++i) cell("th", i, table.columns[i].heading);
  out_ += "<tbody>";
  for (const auto& row : table.rows) {
    out_ += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) cell("td", i, row[i]);
  }
  out_ += "</table></div>\n";
}

void Page::blind_spots(std::span<const BlindSpot> spots) {
  if (spots.empty()) return;
  heading("Not in this log");
  out_ += "<ul class='card spots'>";
  for (const BlindSpot& spot : spots) {
    out_ += concat("<li>", escaped(spot.text));
    if (!spot.flag.empty()) out_ += concat(" Add <code>", escaped(spot.flag), "</code>");
  }
  out_ += "</ul>\n";
}

std::string Page::finish() && {
  out_ += "</main></body></html>\n";
  return std::move(out_);
}

}  // namespace gctail::report
