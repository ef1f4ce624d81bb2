// Reads the age at which objects are promoted, and how many bytes have each age.
//
//   GC(3) Desired survivor size 1114112 bytes, new threshold 2 (max threshold 6)
//   GC(3) - age   1:     220784 bytes,     220784 total
#include "parsers/scan_pattern.h"
#include "parsers/unified/message_tail.h"
#include "parsers/unified/rules.h"

namespace gctail::unified {
namespace {

Outcome desired_size(UnifiedRun& /*run*/, UnifiedLine& line) {
  const auto size = line.rest.integer();
  const auto threshold = integer_after(line.rest, " bytes, new threshold");
  if (!size || !threshold) return Outcome::unrecognised;
  line.sink.on(Tenuring{line.at, size, *threshold, integer_after(line.rest, " (max threshold")});
  return Outcome::parsed;
}

// Shenandoah: "New tenuring threshold 3 (min 1, max 15)". ZGC: "Using tenuring threshold: 3 (Computed)".
Outcome threshold(UnifiedRun& /*run*/, UnifiedLine& line) {
  const auto value = line.rest.integer();
  if (!value) return Outcome::unrecognised;
  line.sink.on(Tenuring{.at = line.at, .threshold = *value, .max_threshold = integer_after(line.rest, ", max")});
  return Outcome::parsed;
}

// Shenandoah: "- age   1: prev  2315060 bytes, curr  1632367 bytes, mortality 0.29"
Outcome age(UnifiedRun& /*run*/, UnifiedLine& line) {
  if (const auto [found, number, bytes, total] = match<"{_}:   {_8} bytes,   {_8} total">(line.rest); found) {
    line.sink.on(Age{line.at, number, bytes, total});
    return Outcome::parsed;
  }
  line.rest.skip_spaces();
  const auto number = line.rest.integer();
  const auto bytes = integer_after(line.rest, line.rest.sees(": prev") ? "curr" : ":");
  if (!number || !bytes) return Outcome::unrecognised;
  line.sink.on(Age{line.at, *number, *bytes, integer_after(line.rest, " bytes,")});
  return Outcome::parsed;
}

// ZGC gives the live bytes first: "Survivor 1       4M (7%)      3M (5%)   ..."
Outcome survivor_row(UnifiedRun& /*run*/, UnifiedLine& line) {
  const auto number = line.rest.integer();
  line.rest.skip_spaces();
  const auto bytes = line.rest.size();
  if (!number || !bytes) return Outcome::unrecognised;
  line.sink.on(Age{.at = line.at, .age = *number, .bytes = *bytes});
  return Outcome::parsed;
}

constexpr MessageRule kTenuringRules[] = {
    {"Desired survivor size ", desired_size},
    {"New tenuring threshold ", threshold},
    {"Using tenuring threshold: ", threshold},
    {"- age ", age},
    {"Survivor ", survivor_row},
};

}  // namespace

MessageRules tenuring_rules() { return kTenuringRules; }

}  // namespace gctail::unified
