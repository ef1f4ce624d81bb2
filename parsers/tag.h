// Reads one XML tag at the start of a line, such as `<gc-op id="19" timems="6.912">`. The collectors of IBM and OpenJ9
// write one tag on each line, and no text between tags.
//
// An XML parser would give up on these logs: the root may never close, reading may begin anywhere, headers repeat, and
// the application writes in between. So Tag tracks no nesting and buffers nothing. It reads an attribute when asked.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <optional>
#include <string_view>

#include "base/cursor.h"
#include "parsers/scan_pattern.h"

namespace gctail {

class Tag {
 public:
  // The name is empty if the text, after its indentation, is not a tag.
  [[gnu::always_inline]] explicit Tag(std::string_view text) {
    Cursor cursor(text);
    cursor.skip_padding();
    blank_ = cursor.done();
    if (!cursor.eat('<')) return;
    closing_ = cursor.eat('/');
    name_ = cursor.up_to(' ', '>', '/');
    rest_ = cursor.rest();
    unread_ = cursor;
  }

  std::string_view name() const { return name_; }
  bool blank() const { return blank_; }
  bool closing() const { return closing_; }
  bool has_attributes() const { return rest_.size() > 1 && rest_[0] == ' ' && rest_[1] != '/' && rest_[1] != '>'; }
  // Returns all that follows the name.
  std::string_view rest() const { return rest_; }

  // Each search goes on from the last attribute found, so asking in the log's order reads the line once.
  [[gnu::always_inline]] std::optional<std::string_view> attribute(std::string_view name) {
    Cursor cursor = value_of(name);
    const auto value = cursor.until('"');
    if (value) unread_ = cursor;
    return value;
  }
  [[gnu::always_inline]] std::string_view text(std::string_view name) { return attribute(name).value_or(""); }

  [[gnu::always_inline]] Optional<std::int64_t> integer(std::string_view name) {
    Cursor cursor = value_of(name);
    std::int64_t value = 0;
    if (!cursor.read_integer(value) || !end_value(cursor)) return std::nullopt;
    return value;
  }

  [[gnu::always_inline]] Optional<Nanos> milliseconds(std::string_view name) {
    Cursor cursor = value_of(name);
    const auto [found, time] = match<"{ms.3}">(cursor);
    return found && end_value(cursor) ? Optional<Nanos>(time) : std::nullopt;
  }

 private:
  // Returns a cursor at the attribute's value, or an empty one if there is no such attribute.
  [[gnu::always_inline]] Cursor value_of(std::string_view name) const {
    Cursor next = unread_;
    return next.eat(' ') && next.eat(name) && next.eat("=\"") ? next : search(name);
  }
  Cursor search(std::string_view name) const;

  bool end_value(Cursor cursor) {
    if (!cursor.eat('"')) return false;
    unread_ = cursor;
    return true;
  }

  std::string_view name_;
  std::string_view rest_;
  Cursor unread_{std::string_view{}};  // It stands after the last attribute that was found.
  bool blank_ = false;
  bool closing_ = false;
};

// Returns the line's last tag. It may follow application output with no line ending, or the previous file's footer.
inline std::string_view trailing_tag(std::string_view line) {
  if (!line.ends_with('>')) return {};
  const std::size_t start = line.rfind('<');
  return start == std::string_view::npos ? std::string_view() : line.substr(start);
}

template <class Element>
struct ElementRow {
  std::string_view name;
  Element element{};
};

// Maps element names to an enum, in a hash table that is built at compile time. Other names give its first value.
template <class Element, std::size_t Rows>
class ElementTable {
 public:
  constexpr explicit ElementTable(const ElementRow<Element> (&rows)[Rows]) {
    slots_.fill({.name = "", .element = Element{}});
    for (const auto& row : rows) {
      std::size_t slot = hash_of(row.name);
      while (!slots_[slot % kSlots].name.empty()) ++slot;
      slots_[slot % kSlots] = row;
    }
  }

  [[gnu::always_inline]] Element find(std::string_view name) const {
    if (name.empty()) return Element{};
    for (std::size_t slot = hash_of(name);; ++slot) {
      const ElementRow<Element>& row = slots_[slot % kSlots];
      if (row.name.empty() || same_text(row.name, name)) return row.element;
    }
  }

 private:
  static constexpr std::size_t kSlots = std::bit_ceil(Rows * 2);

  static constexpr std::size_t hash_of(std::string_view name) {
    const auto byte = [&](std::size_t at) -> std::size_t { return static_cast<unsigned char>(name[at]); };
    return name.size() * 61 + byte(0) * 19 + byte(name.size() / 2) * 7 + byte(name.size() - 1);
  }

  std::array<ElementRow<Element>, kSlots> slots_{};
};

}  // namespace gctail
