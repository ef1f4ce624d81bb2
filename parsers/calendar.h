// Dates as logs print them, without the C library's locale or time zone.
#pragma once

#include <optional>

#include "model/units.h"
#include "parsers/cursor.h"

namespace gctail {

// Nanoseconds since the Unix epoch; empty for a date that does not exist or lies outside 1970 to 2099.
std::optional<Nanos> utc_time(int year, int month, int day, int hour, int minute, int second);

struct IsoTime {
  Nanos time = 0;
  bool has_zone = false;  // without one, `time` takes the JVM's local time for UTC
};

// Reads "2026-03-01T10:15:00.123+0530". The fraction and the zone ("Z", "+0530", "+05:30") are optional.
std::optional<IsoTime> read_iso_time(Cursor& cursor);

}  // namespace gctail
