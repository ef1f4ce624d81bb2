#include "parsers/legacy/tenuring.h"

#include "parsers/legacy/run.h"
#include "parsers/scan_pattern.h"

namespace gctail::legacy {
namespace {

Optional<std::int64_t> read_after(Cursor& rest, std::string_view label) {
  if (!rest.eat(label)) return std::nullopt;
  rest.skip_spaces();
  return rest.integer();
}

// Reads a row that is cut short, or whose figures do not fit the usual columns.
void read_any_age(LegacyLine& line) {
  const auto age = read_after(line.rest, " ");
  const auto bytes = read_after(line.rest, ":");
  if (!age || !bytes) return line.mark_unrecognised();
  line.sink.on(Age{line.run.record.pause.at, *age, *bytes, read_after(line.rest, " bytes,")});
  line.rest.eat(" total");
  line.mark_parsed();
}

}  // namespace

void read_tenuring_threshold(LegacyLine& line) {
  const auto [found, size, threshold] = match<"{} bytes, new threshold{_}">(line.rest);
  if (!found) return line.mark_unrecognised();
  const auto [has_most, most] = match<" (max{_}">(line.rest);
  line.sink.on(
      Tenuring{line.run.record.pause.at, size, threshold, has_most ? Optional<std::int64_t>(most) : std::nullopt});
  line.rest.eat(')');
  line.mark_parsed();
}

void read_age(LegacyLine& line) {
  const auto [found, age, bytes, total] = match<"  {_}:   {_8} bytes,   {_8} total">(line.rest);
  if (!found) return read_any_age(line);
  line.mark_parsed();
  line.sink.on(Age{line.run.record.pause.at, age, bytes, total});
}

}  // namespace gctail::legacy
