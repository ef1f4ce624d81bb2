#include "parsers/unified/record.h"

namespace gctail::unified {
namespace {

// After an opening parenthesis: the text up to the one that matches it.
std::optional<std::string_view> read_qualifier(Cursor& cursor) {
  const std::string_view text = cursor.rest();
  std::size_t end = text.find(')');
  if (end == std::string_view::npos) return std::nullopt;
  if (end > 0 && text[end - 1] == '(') end = text.find(')', end + 1);  // System.gc()
  if (end == std::string_view::npos) return std::nullopt;
  cursor.advance(end + 1);
  return text.substr(0, end);
}

// "(128M)" gives a size; "(35%)" is passed over.
std::optional<Bytes> read_capacity(Cursor& cursor) {
  if (!cursor.eat('(')) return std::nullopt;
  const auto capacity = cursor.size();
  if (!cursor.eat(')')) cursor.until(')');
  return capacity;
}

}  // namespace

bool read_usage(Cursor& cursor, Usage& usage) {
  Cursor next = cursor;
  const auto before = next.size();
  if (!before) return false;
  read_capacity(next);
  if (!next.eat("->")) return false;
  const auto after = next.size();
  if (!after) return false;
  usage.before = before;
  usage.after = after;
  usage.committed = read_capacity(next);
  cursor = next;
  return true;
}

bool read_record(Cursor rest, Record& record) {
  if (!rest.done() && rest.peek() != ' ') return false;
  while (rest.eat(" (")) {
    const auto qualifier = read_qualifier(rest);
    if (!qualifier) return false;
    record.qualifiers.push_back(*qualifier);
  }
  rest.skip_spaces();
  if (rest.done()) return true;
  if (read_usage(rest, record.heap)) rest.skip_spaces();
  record.duration = rest.duration();
  if (record.duration) return rest.done() || rest.peek() == ' ';
  record.aborted = rest.eat("Aborted");
  return rest.done();
}

bool read_pause_record(Cursor rest, Record& record) {
  if (read_record(rest, record)) return record.duration || record.is_start();
  // A bracket is the prefix of another line, which was joined to one that was cut short.
  if (rest.peek() != ' ' || rest.rest().find('[') != std::string_view::npos) return false;
  record.duration = final_duration(rest.rest());
  while (!record.heap.after && rest.until(' ')) read_usage(rest, record.heap);
  return record.duration.has_value();
}

std::optional<Bytes> labelled_size(std::string_view list, std::string_view label) {
  const std::size_t end = list.find(label);
  if (end == std::string_view::npos) return std::nullopt;
  const std::size_t comma = list.rfind(", ", end);
  return Cursor(list.substr(comma == std::string_view::npos ? 0 : comma + 2)).size();
}

std::optional<Nanos> final_duration(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  Cursor word(text.substr(text.rfind(' ') + 1));
  const auto duration = word.duration();
  return word.done() ? duration : std::nullopt;
}

std::optional<std::int64_t> integer_after(Cursor& cursor, std::string_view label) {
  if (!cursor.eat(label) && !cursor.skip_past(label)) return std::nullopt;
  cursor.skip_spaces();
  return cursor.integer();
}

}  // namespace gctail::unified
