// Reads dates as logs print them, without the C library's locale or time zone.
#pragma once

#include <array>
#include <optional>

#include "base/cursor.h"
#include "base/units.h"
#include "parsers/scan_pattern.h"

namespace gctail {

// Returns nanoseconds since the Unix epoch, or nothing if the date does not exist or lies outside 1970 to 2099.
Optional<Nanos> utc_time(int year, int month, int day, int hour, int minute, int second);

struct IsoTime {
  Nanos time = 0;
  bool has_zone = false;  // if not, `time` is the JVM's local time, read as if it were UTC
};

// Reads "2026-03-01T10:15:00.123+0530". The fraction and the zone ("Z", "+0530", "+05:30") are optional.
std::optional<IsoTime> read_iso_time(Cursor& cursor);

// Does what read_iso_time() does, but remembers the last time, because most differ from it only in their seconds.
class IsoTimeReader {
 public:
  [[gnu::always_inline]] bool read(Cursor& cursor, IsoTime& time) {
    if (read_again(cursor, time.time)) {
      time.has_zone = true;
      return true;
    }
    const std::size_t length = read_anew(cursor.rest(), time);
    cursor.pass(length);
    return length != 0;
  }

  // Reads the time only if it lies in the same minute as the last one.
  [[gnu::always_inline]] bool read_again(Cursor& cursor, Nanos& time) const {
    const char* const text = cursor.data();
    std::int64_t millis = 0;
    if (!minute_ || !cursor.has(kSize) || !same_bytes(text, last_.data(), kSecondsAt) ||
        !same_bytes(text + kZoneAt, &last_[kZoneAt], kSize - kZoneAt) || text[kDotAt] != last_[kDotAt] ||
        !append_digits<2>(text + kSecondsAt, millis) || millis >= 60 || !append_digits<3>(text + kDotAt + 1, millis)) {
      return false;
    }
    time = *minute_ + millis * kMillisecond;
    cursor.pass(kSize);
    return true;
  }

 private:
  static constexpr std::size_t kSecondsAt = std::string_view("2026-03-01T10:15:").size();
  static constexpr std::size_t kDotAt = kSecondsAt + 2;
  static constexpr std::size_t kZoneAt = kSecondsAt + std::string_view("00.123").size();
  static constexpr std::size_t kSize = kZoneAt + std::string_view("+0100").size();

  // Returns the length of the time, or 0 if there is none.
  std::size_t read_anew(std::string_view text, IsoTime& time);

  std::array<char, kSize> last_{};
  Optional<Nanos> minute_;  // the start of the minute of `last_`
};

}  // namespace gctail
