// What is wrong with a JVM, why we say so, and what to try. docs/report.md lists the thresholds.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "exporters/report/figures.h"

namespace gctail::report {

// `critical` is what the alerts page for, and `warning` what they warn of.
enum class Severity : std::uint8_t { critical, warning, notice };
constexpr auto names_of(Severity /*tag*/) { return names("critical", "warning", "notice"); }

struct Finding {
  std::string_view id;
  Severity severity = Severity::notice;
  std::string_view title;
  std::string evidence;
  std::string_view advice;
};

// Worst first.
std::vector<Finding> findings_of(const Subject& subject);

}  // namespace gctail::report
