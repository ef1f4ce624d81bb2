#pragma once

#include <cstdint>

namespace gctail {

enum class ExitStatus : std::uint8_t {
  success = 0,
  failure = 1,  // input that cannot be read or is not a GC log; an address that cannot be bound
  usage = 2,    // wrong usage or configuration
};

}  // namespace gctail
