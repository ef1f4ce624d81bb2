// The small forms that legacy lines are made of. A read either succeeds and advances, or fails and stays.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "model/events.h"
#include "parsers/cursor.h"
#include "parsers/fixed_decimal.h"

namespace gctail::legacy {

constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Reading ahead and keeping it. A whole cursor is copied by one wide load, which must wait for the narrower store that
// last moved it; these touch only the position.
inline Cursor look_ahead(const Cursor& cursor) { return Cursor(cursor.rest()); }
inline void catch_up(Cursor& cursor, const Cursor& ahead) { cursor.advance(cursor.left() - ahead.left()); }

// Reads "2026-03-01T10:15:00.123+0100: 81.204: #12: ", or any part of it. Where two threads stamped at once, the later
// figure of each kind stands.
class StampReader {
 public:
  bool read(Cursor& cursor, Stamp& stamp);

 private:
  bool read_date(Cursor& cursor, Stamp& stamp);

  // A cache: the last date, and the start of its minute. Most dates differ from it in their seconds alone.
  static constexpr std::size_t kDateSize = sizeof "2026-03-01T10:15:00.123+0100:" - 1;
  std::array<char, kDateSize> date_{};
  Nanos minute_ = 0;
};

// "45M->12M(128M)", "45M(128M)->12M(128M)", "45M->12M", or the single reading "12M(128M)".
bool read_sizes(Cursor& cursor, Usage& usage);

// After an opening parenthesis: the text up to the one that matches it, if that is near.
std::optional<std::string_view> read_parenthesised(Cursor& cursor);

}  // namespace gctail::legacy
