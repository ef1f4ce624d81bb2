// Reads a line token by token, because any thread may write between any two tokens of a record, so that whole lines
// have no fixed shape. Text that is not a token is skipped, and no byte is looked at more than a few times.
#pragma once

#include <string_view>

#include "base/cursor.h"

namespace gctail::legacy {

struct LegacyLine;

// Reads the rest of the line.
void scan(LegacyLine& line);

// A message, such as "Application time: 0.5 seconds", has a line to itself unless it has cut into a record. If one
// begins here, this advances past its first words and returns the function that reads the rest, or else null.
using MessageReader = void (*)(LegacyLine&);
MessageReader eat_message(Cursor& rest);

// Returns whether the leftover text of a line may hold a token. Most does not, and this check is quicker than scan().
bool may_hold_tokens(std::string_view text);

}  // namespace gctail::legacy
