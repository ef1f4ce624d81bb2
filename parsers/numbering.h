// Follows a number that a log counts up. A fall shows a new run of the JVM, and a jump shows a missing rotated file.
#pragma once

#include <cstdint>

#include "model/events.h"
#include "parsers/format_parser.h"

namespace gctail {

class Numbering {
 public:
  bool known() const { return last_.has_value(); }
  bool falls_to(std::int64_t number) const { return last_ && number < *last_; }

  // Reports one loss and returns false if more than `slack` numbers were skipped just after a rotation.
  bool advance(std::int64_t number, EventSink& sink, std::int64_t slack = 0) {
    const bool lost = after_rotation_ && last_ && number - slack - 1 > *last_;
    if (lost) sink.on(Loss{.reason = LossReason::rotation_gap});
    after_rotation_ = false;
    last_ = number;
    return !lost;
  }

  // The loss at a gap has been reported already, so the last number is forgotten and no jump can report it again.
  void cross(Seam seam) {
    if (seam == Seam::gap) last_.reset();
    after_rotation_ = true;
  }

  void fields(auto& archive) {
    archive("last", last_);
    archive("after_rotation", after_rotation_);
  }

 private:
  Optional<std::int64_t> last_;
  bool after_rotation_ = false;
};

}  // namespace gctail
