// One XML tag at the start of a line, as IBM's and OpenJ9's collectors write them: one tag a line, no text content.
//
// A log is no document. Its root may never close, reading may begin anywhere, headers repeat and the application writes
// in between, any of which ends an XML parser for good. So there is no nesting to track here and nothing to buffer, and
// attributes are looked at only when asked for.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <optional>
#include <string_view>

#include "parsers/cursor.h"

namespace gctail {

class Tag {
 public:
  // The name is empty where the text, after its indentation, is no tag.
  explicit Tag(std::string_view text) {
    Cursor cursor(text);
    cursor.skip_spaces();
    blank_ = cursor.done();
    if (!cursor.eat('<')) return;
    closing_ = cursor.eat('/');
    const std::string_view body = cursor.rest();
    std::size_t length = 0;
    while (length < body.size() && body[length] != ' ' && body[length] != '>' && body[length] != '/') ++length;
    name_ = body.substr(0, length);
    rest_ = body.substr(length);
  }

  std::string_view name() const { return name_; }
  bool blank() const { return blank_; }
  bool closing() const { return closing_; }
  bool has_attributes() const { return rest_.size() > 1 && rest_[0] == ' ' && rest_[1] != '/' && rest_[1] != '>'; }
  // All that follows the name.
  std::string_view rest() const { return rest_; }

  // Each search goes on from the last attribute found, so asking in the log's order reads the line once.
  std::optional<std::string_view> attribute(std::string_view name) {
    const std::size_t resumed = next_;
    if (const auto value = search(name, resumed, rest_.size())) return value;
    return search(name, 0, resumed);
  }
  std::string_view text(std::string_view name) { return attribute(name).value_or(""); }

  std::optional<std::int64_t> integer(std::string_view name) {
    Cursor cursor(text(name));
    const auto value = cursor.integer();
    return cursor.done() ? value : std::nullopt;
  }

  std::optional<Nanos> milliseconds(std::string_view name) {
    Cursor cursor(text(name));
    const auto value = cursor.decimal(kMillisecond);
    return cursor.done() ? value : std::nullopt;
  }

 private:
  std::optional<std::string_view> search(std::string_view name, std::size_t from, std::size_t to) {
    while (from < to) {
      // Names are too short for memchr to pay.
      std::size_t open = from;
      while (open < to && rest_[open] != '"') ++open;
      const std::size_t close = open < to ? rest_.find('"', open + 1) : std::string_view::npos;
      if (close == std::string_view::npos) break;
      const std::string_view lead(rest_.data() + from, open - from);  // ` name=`
      from = close + 1;
      if (lead.size() < name.size() + 2 || lead[lead.size() - name.size() - 2] != ' ') continue;
      if (std::string_view(lead.data() + lead.size() - name.size() - 1, name.size()) != name) continue;
      next_ = from;
      return rest_.substr(open + 1, close - open - 1);
    }
    return std::nullopt;
  }

  std::string_view name_;
  std::string_view rest_;
  std::size_t next_ = 0;
  bool blank_ = false;
  bool closing_ = false;
};

// The tag that ends a line which something else began: output with no line ending, or the footer of the file before.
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

// Element names to an enum, hashed at compile time. Any other name gives the enum's first value.
template <class Element, std::size_t Rows>
class ElementTable {
 public:
  constexpr explicit ElementTable(const ElementRow<Element> (&rows)[Rows]) {
    slots_.fill({.name = "", .element = Element{}});
    for (const auto& row : rows) slots_[slot_of(row.name)] = row;
  }

  constexpr Element find(std::string_view name) const {
    return name.empty() ? Element{} : slots_[slot_of(name)].element;
  }

 private:
  static constexpr std::size_t kSlots = std::bit_ceil(Rows * 2);

  constexpr std::size_t slot_of(std::string_view name) const {
    const auto byte = [&](std::size_t at) -> std::size_t { return static_cast<unsigned char>(name[at]); };
    std::size_t slot = name.size() * 61 + byte(0) * 19 + byte(name.size() / 2) * 7 + byte(name.size() - 1);
    while (!slots_[slot % kSlots].name.empty() && slots_[slot % kSlots].name != name) ++slot;
    return slot % kSlots;
  }

  std::array<ElementRow<Element>, kSlots> slots_{};
};

}  // namespace gctail
