// YAML text to a small tree of strings with positions.
//
// The tree is built from yaml-cpp's events rather than with its Node, which keeps the first of two equal keys, cannot
// tell how far aliases expand, and would put a heavy header into every file that reads a setting.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace gctail::config {

// Counted from zero.
struct Position {
  std::size_t line = 0;
  std::size_t column = 0;
};

struct YamlNode {
  enum class Kind : std::uint8_t { null, scalar, list, map };

  Kind kind = Kind::null;
  Position position;
  std::string text;
  std::vector<std::shared_ptr<const YamlNode>> children;  // of a map: key, value, key, value; aliases share a node
  std::size_t weight = 0;                                 // about the bytes that it takes with aliases expanded
};

struct YamlFault {
  Position position;
  std::string message;
};

// The one document in `text`, with merge keys (`<<`) applied; a null node if there is none. Throws YamlFault.
std::shared_ptr<const YamlNode> parse_yaml(const std::string& text);

}  // namespace gctail::config
