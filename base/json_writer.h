// Appends JSON to a string as it goes. Unlike a document library it prints integer nanoseconds as exact seconds, and
// allocates nothing for each event.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/units.h"

namespace gctail {

class JsonWriter {
 public:
  explicit JsonWriter(std::string& out) : out_(out) {}

  void begin_object() { open('{'); }
  void end_object() { close('}'); }
  void begin_array() { open('['); }
  void end_array() { close(']'); }
  // The key is `name` followed by `suffix`. Neither is escaped, so they must not come from input.
  JsonWriter& key(std::string_view name, std::string_view suffix = {});

  // Replaces anything unprintable, as printable() does.
  void text(std::string_view value);
  void integer(std::int64_t value);
  void unsigned_integer(std::uint64_t value);
  void billionths(std::int64_t value);
  void number(double value);
  void boolean(bool value) { literal(value ? "true" : "false"); }
  void null() { literal("null"); }

  // Each of these writes a whole member, or nothing if the value is missing or false.
  void count(std::string_view name, Optional<std::int64_t> value) {
    if (value) key(name).integer(*value);
  }
  void bytes(std::string_view name, Optional<Bytes> value) {
    if (value) key(name, "_bytes").integer(*value);
  }
  void seconds(std::string_view name, Optional<Nanos> value) {
    if (value) key(name, "_seconds").billionths(*value);
  }
  void flag(std::string_view name, bool value) {
    if (value) key(name).boolean(true);
  }

 private:
  void separate();
  void open(char bracket);
  void close(char bracket);
  void literal(std::string_view word);

  std::string& out_;
  bool needs_comma_ = false;
};

// Appends `value` in double quotes, escaped in a way that suits both JSON and logfmt.
void append_quoted(std::string& out, std::string_view value);

}  // namespace gctail
