// Reads numbers with units exactly. No floating point is used, so a bucket of 0.07 is 70,000,000 ns.
// Each function returns nothing for text that is malformed, negative or too large for 63 bits.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "config/config.h"

namespace gctail::config {

// Reads `500ms`, `2m`, `1h30m` or `1.5s`. Only 0 needs no unit.
std::optional<Duration> parse_duration(std::string_view text);

// Reads `0.005`, `1e-05`, `30`, or a duration.
std::optional<Duration> parse_seconds(std::string_view text);

// Reads `8g`, `512Mi`, `64KiB`, `1.5 GB` or `4096`. Every unit is a power of 1024, as in the JVM's flags.
std::optional<std::int64_t> parse_size(std::string_view text);

// Reads `1024` or `300_000`.
std::optional<std::int64_t> parse_count(std::string_view text);

}  // namespace gctail::config
