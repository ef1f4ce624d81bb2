// Reads the forms that many messages share.
#pragma once

#include <optional>
#include <string_view>

#include "base/bounded.h"
#include "base/cursor.h"
#include "model/events.h"

namespace gctail::unified {

// Holds what follows the name of a pause or a phase: " (Normal) (System.gc()) 45M->12M(128M) 4.211ms". All parts are
// optional, and a line with none but the qualifiers announces a start.
struct MessageTail {
  BoundedVector<std::string_view, 5> qualifiers;
  Usage heap;
  Optional<Nanos> duration;
  bool aborted = false;

  std::string_view first_qualifier() const { return qualifiers.empty() ? std::string_view{} : qualifiers.front(); }
  bool is_start() const { return !duration && !heap.after && !aborted; }
};

// Returns false if other words follow the name.
bool read_tail(Cursor rest, MessageTail& tail);

// Passes over words that it does not know, because a pause counts whatever a new JDK adds to its line.
bool read_pause_tail(Cursor rest, MessageTail& tail);

// Reads "45M->12M(128M)", "45M(128M)->12M(128M)" or "45M(35%)->12M(9%)".
bool read_usage(Cursor& cursor, Usage& usage);

// Returns the size before a label in a list such as "64M reserved, 32M (50.00%) committed, 3M used".
Optional<Bytes> labelled_size(std::string_view list, std::string_view label);

// Returns the duration that is the last word of `text`.
Optional<Nanos> final_duration(std::string_view text);

// Reads the number after the next `label` and any spaces.
Optional<std::int64_t> integer_after(Cursor& cursor, std::string_view label);

}  // namespace gctail::unified
