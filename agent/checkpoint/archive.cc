#include "agent/checkpoint/archive.h"

#include <fmt/format.h>

#include <charconv>

namespace gctail::checkpoint {

std::string escape_bytes(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && byte != '%') {
      text += byte;
    } else {
      text += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
  }
  return text;
}

std::string unescape_bytes(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    auto byte = static_cast<unsigned char>(text[0]);
    const bool escaped = byte == '%';
    if (escaped && (text.size() < 3 || std::from_chars(&text[1], &text[2] + 1, byte, 16).ptr != &text[2] + 1)) {
      throw Unusable("a text has a broken escape");
    }
    bytes += static_cast<char>(byte);
    text.remove_prefix(escaped ? 3 : 1);
  }
  return bytes;
}

void Loader::note_unknown_name(std::string_view within) const {
  if (omissions_ != nullptr)
    omissions_->add(fmt::format("\"{}\" holds a name that this release does not know", within));
}

void Loader::Stored::refuse() const { throw Unusable(fmt::format("\"{}\" has a value that does not fit it", name)); }

const boost::json::object& Loader::Stored::object() const {
  if (!json.is_object()) refuse();
  return json.get_object();
}

const boost::json::array& Loader::Stored::array(std::size_t max_size) const {
  if (!json.is_array() || json.get_array().size() > max_size) refuse();
  return json.get_array();
}

std::string_view Loader::Stored::text() const {
  if (!json.is_string()) refuse();
  return json.get_string();
}

}  // namespace gctail::checkpoint
