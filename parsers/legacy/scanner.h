// Walks a line token by token, because a line is no unit: any thread may write between any two tokens of a record.
// Text that is no token is passed over, and no byte is looked at more than a few times.
#pragma once

#include <string_view>

#include "base/cursor.h"

namespace gctail::legacy {

struct Line;

// Reads the rest of the line.
void scan(Line& line);

// A message is a line of its own, unless it has cut into a record. Where one begins here, this goes past its first
// words and gives what reads the rest.
using MessageReader = void (*)(Line&);
MessageReader eat_message(Cursor& rest);

// Whether text that is otherwise of no use has a token in it. Most has not, and this is quicker than scan().
bool may_hold_tokens(std::string_view text);

}  // namespace gctail::legacy
