// Any bytes give the same lines however they are cut, also with a save and a restore after each piece.
// The first two bytes choose the line limit and the size of the pieces.
#include <cstdint>
#include <cstdlib>

#include "tail/framing_check.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using gctail::tail::frame;
  if (size < 2) return 0;
  const std::size_t max_line_bytes = data[0] + 1U;
  const std::size_t chunk_bytes = data[1] + 1U;
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 2, size - 2);

  const auto lines = frame(bytes, max_line_bytes, size);
  if (frame(bytes, max_line_bytes, 1) != lines) std::abort();
  if (frame(bytes, max_line_bytes, chunk_bytes, true) != lines) std::abort();
  return 0;
}
