// What is wrong with a JVM, the numbers that show it, and what to try.
//
// To add a finding, write its rule and its row in findings.cc, put its thresholds into thresholds.yml, and describe
// it in docs/report.md. The exporters change only for a new placeholder.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/timeline_writer.h"

namespace gctail {

// The alerts page for what is `critical`, and warn of what is `warning`.
enum class Severity : std::uint8_t { critical, warning, notice };
constexpr auto names_of(Severity /*tag*/) { return names("critical", "warning", "notice"); }

struct Finding;

// A row of the table of findings.
struct FindingType {
  std::string_view id;
  std::string_view title;
  std::optional<Finding> (*rule)(const ObservedJvm&);  // It returns nothing for a healthy JVM.
  std::string_view evidence;  // evidence_text() in exporters/report/humanize.cc fills the {names} from a Finding.
  std::string_view advice;
  std::string_view j9_advice;      // This replaces advice that names HotSpot's flags.
  std::string_view notice_caveat;  // This follows the evidence if the finding is only a notice.
};

// A rule sets the numbers that its evidence names, and the others stay 0.
struct Finding {
  const FindingType* type = nullptr;
  Severity severity = Severity::warning;
  std::int64_t count = 0;
  std::int64_t out_of = 0;
  Nanos time = 0;
  Nanos cpu_time = 0;
  Nanos longest = 0;
  Nanos limit = 0;
  Bytes earlier_size = 0;
  Bytes size = 0;
  Bytes heap = 0;
  bool heap_is_committed = false;  // The log states no maximum, so `heap` is the committed size.
  double share = 0;
  Position since = 0;
  Position at = 0;
  Nanos window = 0;  // The rule judged this much time, ending at `at`.
  bool window_is_whole_period = false;
  bool has_j9_advice = false;

  std::string_view advice() const { return has_j9_advice ? type->j9_advice : type->advice; }
  bool operator==(const Finding&) const = default;
};

std::span<const FindingType> finding_types();
std::vector<Finding> findings_of(const ObservedJvm& jvm);

}  // namespace gctail
