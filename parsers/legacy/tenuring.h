// Reads the table of -XX:+PrintTenuringDistribution, which splits the record that it belongs to.
//
//   Desired survivor size 1114112 bytes, new threshold 2 (max 6)
//   - age   1:     220784 bytes,     220784 total
#pragma once

#include <string_view>

namespace gctail::legacy {

struct LegacyLine;

inline constexpr std::string_view kAgeRow = "- age";

// Each reads what follows the opening words of its line.
void read_tenuring_threshold(LegacyLine& line);
void read_age(LegacyLine& line);

}  // namespace gctail::legacy
