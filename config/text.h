// Pieces of the messages about a wrong configuration.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "base/text.h"

namespace gctail::config {

// Returns the text in double quotes, made printable and cut to 100 bytes.
std::string quote(std::string_view text);

// Returns the line and, below it, a caret under the byte at `column`. A long line is cut around the caret.
std::string excerpt(std::string_view line, std::size_t column);

std::string lower_case(std::string_view text);

// Returns "a, b or c".
std::string list_of(std::span<const std::string_view> words);

// Returns the candidate that `word` is probably a misspelling of, or an empty view.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace gctail::config
