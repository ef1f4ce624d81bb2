// The parts that the HTML report and the status page are made of. A page has no script and asks for nothing else.
//
// Parameters are plain text, and are escaped here, unless their name says that they are HTML.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "exporters/report/blind_spots.h"
#include "exporters/report/findings.h"
#include "exporters/report/tables.h"

namespace gctail::report {

// Fit for an element's content and for a quoted attribute.
std::string escaped(std::string_view text);

// `tone` is a severity's name, `good` or `idle`.
std::string badge_html(std::string_view tone, std::string_view text);

class Page {
 public:
  Page(std::string_view title, std::string_view navigation_html);

  void add_html(std::string_view html) { out_ += html; }
  void title(std::string_view text);
  void heading(std::string_view text);
  void note(std::string_view text);
  void facts(std::span<const Fact> facts);
  void findings(std::span<const Finding> findings);
  void charts(const Timeline& timeline);
  void table(const Table& table);
  void blind_spots(std::span<const BlindSpot> spots);

  std::string finish() &&;

 private:
  std::string out_;
};

}  // namespace gctail::report
