// The grammar of a source's path, which validation, matching and naming all take from here.
//
//   /srv/{app}/\{old}/gc-%p.*     a capture, a literal "{old}", the JVM's token for its pid, and a wildcard
//
// Any text can be parsed: a brace, bracket or percent sign that opens nothing is text. No piece reaches past a slash.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gctail {

enum class PieceKind : std::uint8_t {
  text,      // One character, with or without a backslash. The value is the character.
  any,       // *
  one_of,    // ? or [a-z]
  capture,   // {label}. The value is the label.
  token,     // %p, %t and the like, which the JVM fills in. The value is the shape of what it puts there.
  sequence,  // %seq or #, which OpenJ9 replaces with the number of a file in its ring.
};

// A token has one of these shapes, or a shape in which each 9 stands for a digit.
inline constexpr std::string_view kNumberShape = "number";
inline constexpr std::string_view kAnyShape = "anything";

struct PathPiece {
  PieceKind kind = PieceKind::text;
  std::string spelling;  // The spellings of the pieces add up to the text that was parsed.
  std::string value;
};

std::vector<PathPiece> parse_path(std::string_view path);
// Parses the `name` of the source that has `path`. A name holds only text and captures. Its backslashes are text,
// except in \{ and \}, and even there if the path has that capture, as in CORP\{host}.
std::vector<PathPiece> parse_name(std::string_view name, std::string_view path);

// A [ counts even if it is never closed, because the default names of JVMs depend on that.
bool has_wildcard(std::string_view path);
bool has_capture(std::string_view path);
bool is_identifier(std::string_view name);
// Returns a path that matches `text` and nothing else.
std::string escaped(std::string_view text);

}  // namespace gctail
