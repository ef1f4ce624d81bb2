// Dates with the month's name, as C's ctime() and its relatives print them. They carry no zone.
#pragma once

#include <optional>
#include <string_view>

#include "base/units.h"

namespace gctail {

// Reads "Sun Mar  1 10:15:00 2026", with or without the weekday, taking the local time for UTC.
Optional<Nanos> read_text_date(std::string_view text);

}  // namespace gctail
