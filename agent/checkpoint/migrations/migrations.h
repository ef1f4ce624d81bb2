// Brings a parser's saved state from an earlier release up to date.
//
// Each format's state has a version of its own: 1, plus the number of its migrations. To rename a member of a parser,
// or to change what one means, append a function to that format's list which does the same to the JSON. Adding a member
// needs no migration if its default is right for a parser that stopped in mid-log. Never change a released migration.
#pragma once

#include <boost/json/object.hpp>
#include <span>

#include "model/vocabulary.h"

namespace gctail::checkpoint {

// Takes the state from one version to the next. `stream` is the saved StreamRecord that the parser belongs to.
// A migration may throw any std::exception, which resets that one parser.
using Migration = void (*)(boost::json::object& state, const boost::json::object& stream);

// Oldest first.
std::span<const Migration> migrations_of(Format format);

}  // namespace gctail::checkpoint
