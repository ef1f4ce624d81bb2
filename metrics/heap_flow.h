// Derives allocation, promotion and the live set from the memory figures of consecutive collections.
#pragma once

#include <optional>

#include "model/events.h"

namespace gctail {

class HeapFlow {
 public:
  struct Step {
    Optional<Bytes> allocated;
    Optional<Bytes> promoted;
    Optional<Bytes> live;
  };

  // A JVM starts with an empty heap. Where its start was not seen, the first collection only sets the baseline.
  void start_run() { occupied_ = 0; }
  Step advance(const Memory& memory);

  template <class Archive>
  void fields(Archive& archive) {
    archive("occupied", occupied_);
  }

 private:
  Optional<Bytes> occupied_;  // after the last collection
};

}  // namespace gctail
