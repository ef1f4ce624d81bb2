// Figures as a person reads them: three significant digits and a unit.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/axis.h"

namespace gctail::report {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  ((text += parts), ...);
  return text;
}

std::string count_text(std::int64_t count);                      // 12,345
std::string counted(std::int64_t count, std::string_view noun);  // 1 pause, 2 pauses
std::string number_text(double value);                           // 1.23, 12.3, 123
std::string duration_text(Nanos duration);                       // 12 µs, 4.21 ms, 2 h 5 min
std::string size_text(double bytes);                             // 45.5 MiB
inline std::string size_text(Bytes bytes) { return size_text(static_cast<double>(bytes)); }
std::string percent_text(double share);  // 0.4%, 93%, 99.97%

// 2026-03-01 10:15:00, in UTC.
std::string time_text(Nanos time);
// These start with their preposition.
std::string moment_text(const Axis& axis, Position position);
std::string period_text(const Axis& axis, Position begin, Position end);

std::string collector_text(Collector collector);
std::string_view format_text(Format format);

inline double ratio(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace gctail::report
