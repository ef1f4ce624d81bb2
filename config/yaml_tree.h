// Parses YAML text into a small tree of strings with positions.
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

// Lines and columns are counted from zero.
struct YamlPosition {
  std::size_t line = 0;
  std::size_t column = 0;
};

enum class YamlKind : std::uint8_t { null, scalar, list, map };

struct YamlNode {
  YamlKind kind = YamlKind::null;
  YamlPosition position;
  std::string text;
  // In a map, keys and values alternate. An alias shares the node of its anchor.
  std::vector<std::shared_ptr<const YamlNode>> children;
  std::size_t weight = 0;  // This estimates the bytes that the node would take with its aliases expanded.
};

struct YamlFault {
  YamlPosition position;
  std::string message;
};

// Returns the one document in `text` with its merge keys (`<<`) applied, or an empty map. Throws YamlFault.
std::shared_ptr<const YamlNode> parse_yaml(const std::string& text);

}  // namespace gctail::config
