// Reads dates that spell out the month, as C's ctime() prints them.
#pragma once

#include <string_view>

#include "base/units.h"

namespace gctail {

// Reads "Sun Mar  1 10:15:00 2026", with or without the weekday. It names no zone, so it is read as UTC.
Optional<Nanos> read_text_date(std::string_view text);

}  // namespace gctail
