// Makes text from logs, paths and configuration safe to show, and prints times.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "model/units.h"

namespace gctail {

// Valid UTF-8 with no control characters, which become U+FFFD like invalid bytes; cut to about `max_bytes`.
// Fit for a label value and for a terminal.
std::string printable(std::string_view text, std::size_t max_bytes = std::string::npos);

// "2026-03-01T10:15:00.123", in UTC.
std::string iso_time(Nanos time);

// The exact decimal form of value / 1e9, with no trailing zeros.
void append_billionths(std::string& out, std::int64_t value);
void append_integer(std::string& out, std::int64_t value);
// The shortest form that reads back as `value`.
void append_double(std::string& out, double value);

}  // namespace gctail
