// Text as editors save it, and as error messages may show it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gctail::config {

// The whole of a file or pipe. Throws Error if it cannot be read or is longer than the limit.
std::string read_file(const std::string& path, std::size_t max_bytes);

// UTF-8 with LF line ends and no byte-order mark, from that or from UTF-16, CRLF or CR.
std::string normalise(std::string_view bytes);

// Valid UTF-8 without control characters.
bool is_printable(std::string_view text);

// The text with `?` for each control character or stray byte.
std::string printable(std::string_view text);

// Printable, shortened and in double quotes.
std::string quote(std::string_view text);

// The line and, below it, a caret under the byte at `column`. A long line is cut around the caret.
std::string excerpt(std::string_view line, std::size_t column);

std::string lower_case(std::string_view text);

// "a, b or c".
std::string list_of(std::span<const std::string_view> words);

// The candidate that `word` is probably a misspelling of, or an empty view.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace gctail::config
