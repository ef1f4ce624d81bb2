#include "base/json_writer.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace gctail {

void append_quoted(std::string& out, std::string_view value) {
  const auto plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
  out += '"';
  if (std::ranges::all_of(value, plain)) {
    out += value;
  } else {
    for (const char byte : printable(value)) {
      if (byte == '"' || byte == '\\') out += '\\';
      out += byte;
    }
  }
  out += '"';
}

JsonWriter& JsonWriter::key(std::string_view name, std::string_view suffix) {
  separate();
  out_.append(1, '"').append(name).append(suffix).append("\":");
  needs_comma_ = false;
  return *this;
}

void JsonWriter::text(std::string_view value) {
  separate();
  append_quoted(out_, value);
}

void JsonWriter::integer(std::int64_t value) {
  separate();
  append_integer(out_, value);
}

void JsonWriter::unsigned_integer(std::uint64_t value) { literal(std::to_string(value)); }

void JsonWriter::billionths(std::int64_t value) {
  separate();
  append_billionths(out_, value);
}

void JsonWriter::number(double value) {
  if (!std::isfinite(value)) {
    null();
    return;
  }
  separate();
  append_double(out_, value);
}

void JsonWriter::separate() {
  if (needs_comma_) out_ += ',';
  needs_comma_ = true;
}

void JsonWriter::open(char bracket) {
  separate();
  out_ += bracket;
  needs_comma_ = false;
}

void JsonWriter::close(char bracket) {
  out_ += bracket;
  needs_comma_ = true;
}

void JsonWriter::literal(std::string_view word) {
  separate();
  out_ += word;
}

}  // namespace gctail
