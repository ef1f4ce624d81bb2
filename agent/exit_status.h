#pragma once

#include <cstdint>

namespace gctail {

enum class ExitStatus : std::uint8_t {
  success = 0,
  failure = 1,  // The input cannot be read or is not a GC log, or the address cannot be bound.
  usage = 2,    // The arguments or the configuration are wrong.
};

}  // namespace gctail
