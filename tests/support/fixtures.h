// Loads the logs in tests/fixtures, and checks what must hold for a log of any format.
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

// Unpacks the file if it is compressed.
std::vector<std::string> read_lines(const std::string& path);
// Returns the logs under tests/fixtures/`folder` whose file names begin with `stem`, in the order of their names.
std::vector<Fixture> load_fixtures(std::string_view folder, std::string_view stem = {});

// Each of these checks returns a description of the first fault, or an empty string.

// A restore from a checkpoint after every line changes no event.
std::string restore_fault(const Fixture& fixture);
// A rotation after every line changes no event, and so reports no loss.
std::string rotation_fault(const Fixture& fixture);
// Writing the numbers with a decimal comma and with leading zeros changes no event.
std::string unusual_form_fault(const Fixture& fixture);
// No area uses more than is committed, and the areas add up to the heap, give or take `slack` for the log's rounding.
std::string memory_fault(const Memory& memory, Bytes slack);

}  // namespace gctail::test
