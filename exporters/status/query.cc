#include "exporters/status/query.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <ranges>

namespace gctail::status {
namespace {

std::string encoded(std::string_view text) {
  std::string out;
  for (const unsigned char byte : text) {
    const bool plain = std::isalnum(byte) != 0 || byte == '-' || byte == '_' || byte == '.';
    out += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return out;
}

std::string decoded(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool escape = text.size() >= 3 && text[0] == '%' &&
                        std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    out += escape ? static_cast<char>(byte) : text[0] == '+' ? ' ' : text[0];
    text.remove_prefix(escape ? 3 : 1);
  }
  return out;
}

}  // namespace

std::string to_query(const Labels& labels) {
  std::string query;
  for (const auto& [name, value] : labels) {
    query += fmt::format("{}{}={}", query.empty() ? "" : "&", encoded(name), encoded(value));
  }
  return query;
}

Labels parse_query(std::string_view query) {
  Labels labels;
  for (const auto part : std::views::split(query, '&')) {
    const std::string_view pair(part.begin(), part.end());
    const std::size_t equals = pair.find('=');
    if (equals != pair.npos) labels[decoded(pair.substr(0, equals))] = decoded(pair.substr(equals + 1));
  }
  return labels;
}

}  // namespace gctail::status
