// The figures in words, laid out once for the terminal and for the pages.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/summary.h"
#include "exporters/report/figures.h"

namespace gctail::report {

struct Fact {
  std::string_view label;
  std::string value;
  std::string detail;
};

struct Column {
  std::string_view heading;
  bool numeric = false;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;
};

// "G1, JVM 17.0.9+9, unified log, maximum heap 256 MiB"
std::string jvm_text(const Subject& subject, const Figures& figures);
// "from ... to ... (5 min)"
std::string coverage_text(const Timeline& timeline);

// Those that a timeline supports.
std::vector<Fact> facts_of(const Subject& subject, const Figures& figures);
// The same, and those that need a whole log's summary.
std::vector<Fact> facts_of(const Subject& subject, const Figures& figures, const Summary& summary);

Table pauses_by_kind(const Summary& summary);
// Those that took most time.
Table pauses_by_cause(const Summary& summary, std::size_t max_rows);
Table worst_pauses(const Summary& summary);

}  // namespace gctail::report
