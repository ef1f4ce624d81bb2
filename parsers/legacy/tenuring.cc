#include "parsers/legacy/tenuring.h"

#include "parsers/form.h"
#include "parsers/legacy/run.h"

namespace gctail::legacy {
namespace {

Optional<std::int64_t> read_after(Cursor& rest, std::string_view label) {
  if (!rest.eat(label)) return std::nullopt;
  rest.skip_spaces();
  return rest.integer();
}

[[gnu::noinline]] void read_any_threshold(Line& line) {
  const auto size = line.rest.integer();
  const auto threshold = read_after(line.rest, " bytes, new threshold");
  if (!size || !threshold) return line.puzzled();
  line.sink.on(Tenuring{line.run.record.pause.at, size, *threshold, read_after(line.rest, " (max")});
  line.rest.eat(')');
  line.understood();
}

[[gnu::noinline]] void read_any_age(Line& line) {
  const auto age = read_after(line.rest, " ");
  const auto bytes = read_after(line.rest, ":");
  if (!age || !bytes) return line.puzzled();
  line.sink.on(Age{line.run.record.pause.at, *age, *bytes, read_after(line.rest, " bytes,")});
  line.rest.eat(" total");
  line.understood();
}

}  // namespace

void read_tenuring_threshold(Line& line) {
  const auto [usual, size, threshold, most] = match<"{} bytes, new threshold {} (max {})">(line.rest);
  if (!usual) return read_any_threshold(line);
  line.understood();
  line.sink.on(Tenuring{line.run.record.pause.at, size, threshold, most});
}

void read_age(Line& line) {
  const auto [usual, age, bytes, total] = match<"  {_}:   {_8} bytes,   {_8} total">(line.rest);
  if (!usual) return read_any_age(line);
  line.understood();
  line.sink.on(Age{line.run.record.pause.at, age, bytes, total});
}

}  // namespace gctail::legacy
