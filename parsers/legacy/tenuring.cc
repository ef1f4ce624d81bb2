#include "parsers/legacy/tenuring.h"

#include "parsers/legacy/run.h"

namespace gctail::legacy {
namespace {

[[gnu::always_inline]] inline std::optional<std::int64_t> read_after(Cursor& rest, std::string_view label) {
  if (!rest.eat(label)) return std::nullopt;
  rest.skip_spaces();
  return rest.integer();
}

}  // namespace

void read_tenuring_threshold(Line& line) {
  const auto size = line.rest.integer();
  const auto threshold = read_after(line.rest, " bytes, new threshold");
  if (!size || !threshold) return line.puzzled();
  line.sink.on(Tenuring{line.run.record.pause.at, size, *threshold, read_after(line.rest, " (max")});
  line.rest.eat(')');
  line.understood();
}

void read_age(Line& line) {
  const auto age = read_after(line.rest, " ");
  const auto bytes = read_after(line.rest, ":");
  if (!age || !bytes) return line.puzzled();
  line.sink.on(Age{line.run.record.pause.at, *age, *bytes, read_after(line.rest, " bytes,")});
  line.rest.eat(" total");
  line.understood();
}

}  // namespace gctail::legacy
