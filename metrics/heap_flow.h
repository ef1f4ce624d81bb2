// Derives allocation, promotion and the live set from the memory figures of consecutive collections.
#pragma once

#include <optional>

#include "model/events.h"

namespace gctail {

class HeapFlow {
 public:
  struct Step {
    std::optional<Bytes> allocated;
    std::optional<Bytes> promoted;
    std::optional<Bytes> live;
  };

  // A JVM starts with an empty heap. Where its start was not seen, the first collection only sets the baseline.
  void start_run() { occupied_ = 0; }
  Step advance(const Memory& memory);

  template <class Archive>
  void fields(Archive& archive) {
    archive("occupied", occupied_);
  }

 private:
  std::optional<Bytes> occupied_;  // after the last collection
};

}  // namespace gctail
