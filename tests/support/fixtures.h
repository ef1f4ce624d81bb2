// The logs in tests/fixtures, and the checks that hold for a log of any format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/events.h"

namespace gctail::test {

struct Fixture {
  std::string name;  // "jdk21-g1/kafka.log.gz"
  std::vector<std::string> lines;
};

// The logs under tests/fixtures/`folder` whose file names begin with `stem`, unpacked, in the order of their names.
std::vector<Fixture> load_fixtures(std::string_view folder, std::string_view stem = {});

// Each gives a description of the first fault, or nothing.

// A restore from a checkpoint after every line changes no event.
std::string restore_fault(const Fixture& fixture);
// A rotation after every line changes no event, and so reports no loss.
std::string rotation_fault(const Fixture& fixture);
// Figures that no usual form takes, for their decimal comma or their leading zeros, change no event.
std::string unusual_form_fault(const Fixture& fixture);
// Used is at most committed, and the areas add up to the heap, give or take `slack` for the log's rounding.
std::string memory_fault(const Memory& memory, Bytes slack);

}  // namespace gctail::test
