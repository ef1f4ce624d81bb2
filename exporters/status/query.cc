#include "exporters/status/query.h"

#include <algorithm>
#include <charconv>

namespace gctail::status {
namespace {

void append_encoded(std::string& out, std::string_view text) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  for (const char c : text) {
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (letter || (c >= '0' && c <= '9') || c == '-' || c == '_' || c == '.') {
      out += c;
    } else {
      out += {'%', kHex[(c >> 4) & 0xF], kHex[c & 0xF]};
    }
  }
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
    if (!query.empty()) query += '&';
    append_encoded(query, name);
    query += '=';
    append_encoded(query, value);
  }
  return query;
}

Labels parse_query(std::string_view query) {
  Labels labels;
  while (!query.empty()) {
    const std::string_view pair = query.substr(0, query.find('&'));
    query.remove_prefix(std::min(pair.size() + 1, query.size()));
    const std::size_t equals = pair.find('=');
    if (equals != pair.npos) labels[decoded(pair.substr(0, equals))] = decoded(pair.substr(equals + 1));
  }
  return labels;
}

}  // namespace gctail::status
